#include "analysis/roofs.h"

#include <algorithm>
#include <array>

namespace hcpa {
namespace {

constexpr double saturated_share = 0.4;
constexpr double busy_pipe_share = 0.6;
constexpr std::array<std::string_view, 5> levels_outwards = {"shared", "l1", "l2", "l3", "dram"};

// Repeats find operands that fit a cache still there, so the levels beyond it carry nothing.
bool carries_traffic(const Measurement& run, const std::string& level) {
  const auto depth = [](const std::string& name) {
    return std::find(levels_outwards.begin(), levels_outwards.end(), name);
  };
  return depth(level) <= depth(run.resident_in);
}

}  // namespace

const Ceiling* find_ceiling(const Results& results, const Place& place, const std::string& name) {
  const Ceiling* found = nullptr;
  for (const Ceiling& ceiling : results.ceilings) {
    if (ceiling.place != place || ceiling.name != name) continue;
    if (found == nullptr || ceiling.source == "measured") found = &ceiling;
  }
  return found;
}

bool is_bound_by_a_pipe(const Measurement& run) {
  return run.roof_share < saturated_share && run.counters &&
         run.counters->memory_throughput > busy_pipe_share;
}

void place_under_roofs(Results& results) {
  for (Measurement& run : results.measurements) {
    const Ceiling* compute = find_ceiling(results, run.place, run.compute_ceiling);
    if (!run.seconds || compute == nullptr) continue;
    run.roof = compute->name;
    double least_seconds = run.flops / compute->value;
    for (const auto& [level, bytes] : run.bytes) {
      const Ceiling* memory = find_ceiling(results, run.place, level);
      if (memory == nullptr || !carries_traffic(run, level) ||
          bytes / memory->value <= least_seconds)
        continue;
      run.roof = level;
      least_seconds = bytes / memory->value;
    }
    run.roof_share = least_seconds / *run.seconds;
    if (is_bound_by_a_pipe(run)) {
      run.bound = "memory";
      continue;
    }
    run.bound = *run.roof_share < saturated_share ? "latency"
                : is_compute_ceiling(run.roof)    ? "compute"
                                                  : "memory";
  }
}

}  // namespace hcpa
