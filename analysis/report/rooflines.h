// A chart with nothing to show has no series.
#pragma once

#include "analysis/report/log_chart.h"
#include "common/results/results.h"

namespace hcpa {

// One for each main place that has ceilings or points: each kernel once, by its DRAM traffic.
std::vector<LogChart> device_rooflines(const Results& results);

// The ladder's size of these kernels, or of all, once for each memory level.
LogChart hierarchical_roofline(const Results& results, const Place& place,
                               const std::vector<std::string>& kernels = {});

// The operations on vectors at their longest, and chain at each depth.
LogChart vector_roofline(const Results& results, const Place& place);

// Every CPU and GPU, and the cluster, each with its own roofs and its best run.
LogChart shared_roofline(const Results& results);

// One for each worker behind a link: its jobs, by flops per byte on the wire.
std::vector<LogChart> network_rooflines(const Results& results);

}  // namespace hcpa
