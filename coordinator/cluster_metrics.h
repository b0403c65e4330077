#pragma once

#include "coordinator/job.h"
#include "service/metrics.h"

namespace hcpa {

// The coordinator's metrics. Labels name workers, never jobs or tiles.
class ClusterMetrics {
 public:
  explicit ClusterMetrics(Metrics& metrics);

  void worker_joined(const WorkerSpec& worker);
  void worker_left(const std::string& worker);
  void tile_stolen(const std::string& worker);
  void tile_committed(const std::string& worker, double flops);
  void job_ended(const JobRecord& job);
  void observe(const std::vector<JobPtr>& jobs, int64_t stored_bytes);

 private:
  Metrics& metrics_;
};

}  // namespace hcpa
