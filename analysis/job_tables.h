#pragma once

#include "analysis/table.h"
#include "common/results/results.h"

namespace hcpa {

// Jobs of one size and regime, which can be compared.
struct Experiment {
  std::string title;
  std::vector<const JobRecord*> jobs;
};

// Only the jobs that have a time.
std::vector<Experiment> experiments_in(const Results& results);
Table comparison_table(const Experiment& experiment);

// Who did what in one job.
Table worker_table(const JobRecord& job);
// A line for each job, in any state.
Table job_list(const Results& results);
Table matrix_list(const Results& results);

}  // namespace hcpa
