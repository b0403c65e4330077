// How far a correct FP32 dot product may be from the exact one, whatever order it adds in.
#pragma once

#include <cmath>
#include <span>

namespace hcpa {

// Rounding errors add up like a random walk over the partial sums (Higham and Mary, SIAM J. Sci.
// Comput. 2019), except on data such as constants, where they all lean one way.
struct Rounding {
  double deviation = 0;  // Of the walk.
  double lean = 0;

  // The most that one element may be off.
  double of_an_element() const { return std::sqrt(36 * deviation * deviation + 9 * lean * lean); }
  // The same for a sum of elements with random signs is the root of the sum of these squares. A
  // kernel's lean is within twice ours, so this allows five standard deviations of either part.
  double squared_in_a_sum() const { return 50 * deviation * deviation + 100 * lean * lean; }
};

// From what an FP64 sum of `count` terms gives at little cost: its value, and the sums of the
// squares of its partial sums and of its terms. It holds for nearly all data, and is too small for
// the rest.
Rounding expected_rounding(int64_t count, double value, double squared_sums, double squared_terms);

// Adds up a·b in FP32 in one plain order after another, and returns the worst that it saw. It stops
// once an element may be off by `enough`. This assumes nothing of the data.
Rounding observed_rounding(std::span<const float> a, std::span<const float> b, double enough);

// What no order of adding `count` terms exceeds, where `magnitude` is |a|·|b| or more. On data of
// both signs it grows as count², and the sum as √count, so it is only the outer limit.
double worst_rounding(int64_t count, double magnitude);

}  // namespace hcpa
