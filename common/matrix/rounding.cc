#include "common/matrix/rounding.h"

#include <algorithm>
#include <vector>

namespace hcpa {
namespace {

constexpr double unit = 0x1p-24;
// Rounding x errs evenly within half of its last place, which averages this deviation over a
// binade.
constexpr double deviation_of_one_rounding = 0.42 * unit;
// A tensor core's operands lack their last bit or two, and it rounds short sums toward zero.
constexpr double lean_of_any_kernel = 8 * unit;
// A kernel may flush each subnormal term to zero.
constexpr double smallest_normal = 0x1p-126;

// The terms go to `ways` partial sums in turn, `run` terms at a time.
struct Order {
  size_t ways = 1;
  size_t run = 1;
  bool backwards = false;
};
// The plain loop, then what vector lanes and GPU threads do. On data whose signs repeat, these have
// far larger partial sums than the plain loop. Kernels that add in slabs have smaller ones.
constexpr Order orders[] = {{1},    {2},    {1, 1, true}, {4},     {16},    {64}, {256},
                            {1024}, {2, 4}, {2, 8},       {2, 16}, {2, 32}, {3},  {5}};

double lean_at(int64_t count, double largest_sum) {
  return lean_of_any_kernel * largest_sum + (largest_sum > 0 ? smallest_normal * count : 0);
}

// One walk may happen to stay near zero where another order's does not, so no walk is taken to be
// smaller than random signs would make it.
double deviation_of(int64_t count, double squared_sums, double squared_terms) {
  return deviation_of_one_rounding *
         std::sqrt(std::max(squared_sums, squared_terms * count / 2) + squared_terms);
}

Rounding add_up(std::span<const float> a, std::span<const float> b, const Order& order) {
  struct Way {
    float sum = 0;
    double error = 0;
    // Leans in different binades may cancel by luck, so the end of the way does not show them.
    double largest_error = 0;
  };
  const size_t count = a.size();
  std::vector<Way> ways(std::min(order.ways, count));
  double squared_sums = 0;
  double squared_terms = 0;
  double largest = 0;
  for (size_t first = 0, turn = 0; first < count; first += order.run) {
    Way& way = ways[turn];
    if (++turn == ways.size()) turn = 0;
    for (size_t step = first; step < std::min(count, first + order.run); ++step) {
      const size_t p = order.backwards ? count - 1 - step : step;
      const double term = double{a[p]} * b[p];
      const double exact = way.sum + term;
      way.sum = static_cast<float>(exact);
      way.error += way.sum - exact;
      way.largest_error = std::max(way.largest_error, std::abs(way.error));
      squared_sums += exact * exact;
      squared_terms += term * term;
      largest = std::max(largest, std::abs(exact));
    }
  }
  Rounding rounding{deviation_of(std::ssize(a), squared_sums, squared_terms),
                    lean_at(std::ssize(a), std::max(largest, std::sqrt(squared_terms)))};
  for (const Way& way : ways) rounding.lean += way.largest_error;
  return rounding;
}

}  // namespace

Rounding expected_rounding(int64_t count, double value, double squared_sums, double squared_terms) {
  return {deviation_of(count, squared_sums, squared_terms), lean_at(count, std::abs(value))};
}

Rounding observed_rounding(std::span<const float> a, std::span<const float> b, double enough) {
  Rounding worst;
  for (const Order& order : orders) {
    const Rounding seen = add_up(a, b, order);
    worst = {std::max(worst.deviation, seen.deviation), std::max(worst.lean, seen.lean)};
    if (worst.of_an_element() >= enough) break;
  }
  return worst;
}

double worst_rounding(int64_t count, double magnitude) {
  return 2 * unit * (count + 8) * magnitude + smallest_normal * count;
}

}  // namespace hcpa
