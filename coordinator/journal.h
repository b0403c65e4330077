#pragma once

#include "common/matrix/digest.h"
#include "common/results/results.h"
#include "coordinator/state_directory.h"
#include "service/api.h"

namespace hcpa {

// A tile that is committed.
struct FinishedTile {
  Rect place;
  std::string worker;
  std::vector<Digest> digests;  // If the job is checked in place.
};

// All that is saved of a job.
struct SavedJob {
  int64_t number = 0;
  v1::JobRequest request;
  Shape shape;
  uint64_t verifier_seed = 0;
  double seconds_since_start = 0;
  double seconds_since_save = 0;  // Of its last tiles, or of its end; 0 if that is not known.
  std::string c_file;
  std::optional<Results> results;  // Once it has ended.
  std::vector<FinishedTile> tiles;
};

// The jobs' rows in the state directory. A call returns once its change is on disk, and so stays
// off the event loop. Thread-safe.
class Journal {
 public:
  explicit Journal(StateDirectory& state) : state_(state) {}

  bool is_durable() const { return state_.is_durable(); }
  // The oldest first.
  std::vector<SavedJob> load();

  void accept(const SavedJob& job);
  // The tiles' part of `c` reaches the disk before their rows do.
  void add_tiles(const std::string& job, double seconds_since_start, const StoredMatrix& c,
                 const std::vector<FinishedTile>& tiles);
  // Those of one worker, or all.
  void forget_tiles(const std::string& job, const std::string& worker = "");
  // `kept` is null if its C is not.
  void end(const Results& results, const StoredMatrix* kept);
  void release_result(const std::string& job);
  void remove(const std::string& job);

 private:
  StateDirectory& state_;
};

}  // namespace hcpa
