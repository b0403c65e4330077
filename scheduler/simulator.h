#pragma once

#include <functional>

#include "scheduler/scheduler.h"

namespace hcpa {

// Drives the real scheduler in virtual time, against workers that are only a model of a pipeline.

struct SimulatedWorker {
  WorkerSpec spec;  // What it tells the scheduler.
  // Its true speed and link, as multiples of what it tells.
  double speed_factor = 1;
  double link_factor = 1;
  double joins_at = 0;
  double leaves_at = unlimited;
  double freezes_at = unlimited;
  double slows_at = unlimited;
  double slows_to = 1;
};

struct SimulatedJob {
  JobSpec spec;
  double submitted_at = 0;
};

struct Scenario {
  std::vector<SimulatedWorker> workers;
  std::vector<SimulatedJob> jobs;
  double shared_link = unlimited;
  double latency_seconds = 200e-6;
  // Each message from a worker is held up by as much as this, and so overtakes others.
  double jitter_seconds = 0;
  double duplicate_chance = 0;
  uint64_t seed = 1;
  std::function<void(const Commit&)> on_commit;
};

struct Simulation {
  std::vector<JobRecord> jobs;   // In the scenario's order; "failed" if nobody was left to run it.
  int64_t events = 0;            // That the scheduler handled,
  double scheduler_seconds = 0;  // and the real time that it took over them.
};

Simulation simulate(const Scenario& scenario);

}  // namespace hcpa
