#pragma once

#include "common/matrix/verifier.h"
#include "coordinator/job.h"
#include "coordinator/matrix_store.h"

namespace hcpa {

// The bulk of a job that has not ended: its matrices, and what is needed to verify it.
struct Work {
  JobPtr job;
  std::shared_ptr<const Matrix> a;  // Null if the workers generate it.
  std::shared_ptr<const Matrix> b;
  Matrix c;                          // Empty if it is checked in place.
  std::optional<Verifier> verifier;  // Made early only if it is checked in place.

  // The event loop fills these in as tiles commit.
  Clock::time_point started_at;
  std::vector<std::pair<Rect, std::string>> tiles;  // Each with its worker.
  std::vector<Digest> digests;
};
using WorkPtr = std::shared_ptr<Work>;

// Checks a request, fills in its ids, and says what the scheduler needs to know of it.
JobSpec admit_request(v1::JobRequest& request, MatrixStore& store);

// Both take O(n²) time, so they run off the event loop.
void prepare(Work& work, MatrixStore& store);
// Ends the job, as done or failed. A failure names the tile and its worker.
void verify(Work& work);

}  // namespace hcpa
