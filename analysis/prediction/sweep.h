#pragma once

#include "analysis/prediction/predict.h"

namespace hcpa {

// A worker pays if it makes the job at least 1.05× as fast, as that is printed.
inline constexpr double worthwhile_gain = 1.045;

// Predicts the job for the first worker, the first two and so on, at other sizes and link rates;
// and for subsets of the workers, also with each link on offer. It fills in the results' `sweep`
// and `payoffs`.
void sweep(const ClusterDescription& cluster, const PlannedJob& job, Results& results);

}  // namespace hcpa
