#pragma once

#include "common/tile_times.h"
#include "coordinator/job_table.h"
#include "coordinator/session.h"
#include "service/metrics.h"

namespace hcpa {

// The event loop around the scheduler. Any thread may call in: each call posts an event and
// returns. Bulk bytes never pass through the loop, and O(n²) work goes to a pool beside it.
class Cluster {
 public:
  Cluster(MatrixStore& store, JobTable& jobs, Metrics& metrics);
  ~Cluster();

  void join(const SessionPtr& session, double shared_link);
  void leave(const SessionPtr& session);
  void observe_link(int64_t session, double bytes_per_second);
  void computed(int64_t session, int64_t lease, const TileTimes& times);
  void delivered(int64_t session, int64_t lease, const TileTimes& times);

  void submit(const JobPtr& job);
  void cancel(const JobPtr& job);
  bool is_idle() const;

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace hcpa
