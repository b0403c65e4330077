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
  uint64_t checksum = 0;        // Of its elements as they came, if C is on disk; 0 if it has none.
  bool restored = false;  // From before a restart, so that a fault in it may not be its worker's.
  bool spoiled = false;   // It must be redone, through no fault of its worker.
};

// All that is saved of a job.
struct SavedJob {
  int64_t number = 0;
  v1::JobRequest request;
  Shape shape;
  uint64_t verifier_seed = 0;
  double submitted_at = 0;  // Unix time; 0 if that is not known.
  int64_t strikes = 0;      // Starts of the coordinator since the job last got anywhere.
  std::string damage;       // If its row is damaged, how. Only its id is then left.
  double seconds_since_start = 0;
  double seconds_since_save = 0;  // Of its last tiles, or of its end; 0 if that is not known.
  std::string c_file;
  uint64_t c_checksum = 0;
  std::optional<Results> results;  // Once it has ended.
  std::vector<FinishedTile> tiles;
};

double unix_time();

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
  void forget_tiles(const std::string& job);
  // Saving tiles also clears a job's strikes.
  void set_strikes(const std::string& job, int64_t strikes);
  // For each unfinished job that has fewer than this.
  void add_a_strike_below(int64_t strikes);
  void clear_strikes();
  // `kept` is null if its C is not.
  void end(const Results& results, const StoredMatrix* kept);
  void rewrite(const Results& results);
  // For a kept C of version 1, which has none.
  void set_checksum(const std::string& job, uint64_t checksum);
  void release_result(const std::string& job);
  void remove(const std::string& job);

 private:
  void load_tiles(SavedJob& job);

  StateDirectory& state_;
};

}  // namespace hcpa
