#pragma once

#include "common/results/results.h"

namespace hcpa {

// A point may pass its roof by this much through noise alone; beyond it, it is flagged.
inline constexpr double roof_noise = 1.05;

// The best ceiling of that name at that place, or null.
const Ceiling* find_ceiling(const Results& results, const Place& place, const std::string& name);

// Scattered accesses keep a memory pipe busy with few bytes, which only a GPU's counter shows.
bool is_bound_by_a_pipe(const Measurement& run);

// Gives each measurement its nearest roof, its share of that roof, and what bounds it.
//
// Each ceiling sets a least time: the flops or a level's bytes over that ceiling. The longest is
// the nearest roof. A kernel that is far even from that one saturates nothing, so it is waiting.
void place_under_roofs(Results& results);

}  // namespace hcpa
