#pragma once

#include "coordinator/job.h"

namespace hcpa {

// Every job that the coordinator remembers. Thread-safe.
class JobTable {
 public:
  // Returns the job with the request's id, and whether this call made it.
  std::pair<JobPtr, bool> add(const v1::JobRequest& request, const JobSpec& spec);
  // Null if there is none.
  JobPtr find(const std::string& id) const;
  // Throws an InputError if there is none.
  JobPtr get(const std::string& id) const;
  void remove(const std::string& id);
  // Forgets the ended jobs that are a day old, or are not among the latest thousand.
  void expire();
  // The oldest first.
  std::vector<JobPtr> all() const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, JobPtr> jobs_;
  int64_t last_number_ = 0;
};

}  // namespace hcpa
