#pragma once

#include "coordinator/job.h"

namespace hcpa {

// Every job that the coordinator remembers. Thread-safe.
class JobTable {
 public:
  explicit JobTable(Journal& journal) : journal_(journal) {}

  // Returns the job with the request's id, and whether this call made it. It is saved by then.
  // Throws an Error if too many are unfinished.
  std::pair<JobPtr, bool> add(const v1::JobRequest& request, const Shape& shape);
  // `result` is the C that an ended job kept.
  JobPtr restore(const SavedJob& saved, std::optional<StoredMatrix> result);
  // Null if there is none.
  JobPtr find(const std::string& id) const;
  // By its id, or the start of it. Throws an InputError if there is none.
  JobPtr get(const std::string& id) const;
  void remove(const std::string& id);
  // Forgets the ended jobs that are a week old, or are not among the latest thousand and keep no C.
  // It also drops the oldest timelines, if there are too many.
  void expire();
  // The oldest first.
  std::vector<JobPtr> all() const;

 private:
  void forget(const JobPtr& job);

  Journal& journal_;
  std::mutex changing_;  // Held while a change goes to disk, which readers need not wait for.
  mutable std::mutex mutex_;
  std::map<std::string, JobPtr> jobs_;
  int64_t last_number_ = 0;
};

}  // namespace hcpa
