#pragma once

#include "analysis/table.h"
#include "common/results/results.h"

namespace hcpa {

// Both need a job with its times and losses.

// From the summed solo speeds down to what was achieved, one cause at a time.
Table loss_waterfall(const JobRecord& job);

// The largest loss and its remedy.
std::string loss_sentence(const JobRecord& job);

inline bool has_ledger(const JobRecord& job) {
  return job.losses && job.seconds && job.ideal_seconds > 0;
}

}  // namespace hcpa
