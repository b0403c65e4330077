#pragma once

#include "analysis/table.h"
#include "common/results/results.h"

namespace hcpa {

// A table for each place.
std::vector<Table> ceiling_tables(const Results& results);
std::vector<Table> measurement_tables(const Results& results);

// Each kernel at its largest size, as a speed-up over the slowest.
Table ladder_table(const Results& results);

}  // namespace hcpa
