#pragma once

#include "analysis/report/log_chart.h"
#include "common/results/results.h"

namespace hcpa {

// One for each place that has ceilings or points.
std::vector<LogChart> device_rooflines(const Results& results);

// One for each worker behind a link: its jobs, by flops per byte on the wire.
std::vector<LogChart> network_rooflines(const Results& results);

}  // namespace hcpa
