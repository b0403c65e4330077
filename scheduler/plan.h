#pragma once

#include <map>

#include "scheduler/forecast.h"
#include "scheduler/holdings.h"
#include "scheduler/partition.h"

namespace hcpa {

// What an earlier job on the same operands left in the workers' caches, by worker name.
struct Residue {
  Grid grid;
  std::map<std::string, Holdings> holdings;
  std::map<std::string, Region> regions;  // The cells that each worker computed.
};

// What one worker starts a job with.
struct Assignment {
  Region region;
  Holdings holdings;
  // Its part of the pipe that it shares.
  double link_in = unlimited;
  double link_out = unlimited;
  bool limited_by_link = false;
  bool pipe_is_full = false;
};

struct JobPlan {
  Grid grid;
  std::vector<Assignment> assignments;
  double seconds = unlimited;
};

// Starts from the shares of the lower bound, then corrects them by a forecast of each worker's
// pipeline on the real cells, for each candidate grid. `residue` may be null.
JobPlan plan_job(const JobSpec& job, const std::vector<WorkerSpec>& workers, const Pipes& pipes,
                 const Residue* residue);

}  // namespace hcpa
