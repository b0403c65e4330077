#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/results/results.h"

namespace hcpa {

// One launch on Nsight Compute's raw page. Its metrics are in base units; one that it could not
// collect is absent.
struct Launch {
  std::string kernel;
  std::map<std::string, double> metrics;
};

// The metrics that `add_counters` reads, as ncu's --metrics takes them.
std::string wanted_metrics();

// Reads the output of `ncu --csv --page raw --print-units base` in the C locale.
std::vector<Launch> read_launches(const std::string& csv);

// Gives a measurement the bytes of all the launches that made it up, and the counters of the
// longest. What the traffic model said is kept beside them.
void add_counters(const std::vector<Launch>& launches, Measurement& run);

}  // namespace hcpa
