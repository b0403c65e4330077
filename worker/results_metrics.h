#pragma once

#include "common/results/results.h"
#include "worker/worker.h"

namespace hcpa {

// Puts a worker's ceilings and rungs into its metrics. Of each rung the largest size is kept.
void export_results(const Results& results, const Worker& worker);

}  // namespace hcpa
