#pragma once

#include <array>
#include <cmath>
#include <limits>
#include <span>

namespace hcpa {

// The FP64 arithmetic that verification is made of.

// Σ term(i), in several chains: one chain would wait out the latency of every addition.
template <class Term>
double sum(size_t count, Term term) {
  std::array<double, 8> chains{};
  size_t i = 0;
  for (; i + chains.size() <= count; i += chains.size()) {
    for (size_t chain = 0; chain < chains.size(); ++chain) chains[chain] += term(i + chain);
  }
  double total = 0;
  for (; i < count; ++i) total += term(i);
  for (const double chain : chains) total += chain;
  return total;
}

// Σ term(j) over the columns where the probe is not zero. Masked columns make the plain sum NaN.
template <class Term>
double sum_unmasked(std::span<const double> probe, Term term) {
  const double total = sum(probe.size(), term);
  if (std::isfinite(total)) return total;
  return sum(probe.size(), [&](size_t j) { return probe[j] == 0 ? 0 : term(j); });
}

inline bool may_overflow(double magnitude) {
  return magnitude > 0.99 * std::numeric_limits<float>::max();
}

}  // namespace hcpa
