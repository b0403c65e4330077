#pragma once

#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "common/matrix/row_source.h"

namespace hcpa {

// The FP64 arithmetic that verification is made of.

// Rows that are recomputed in one pass over B.
inline constexpr size_t rows_per_pass = 8;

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

inline std::vector<std::vector<float>> copy_rows(const RowSource& matrix,
                                                 std::span<const int64_t> rows) {
  std::vector<std::vector<float>> copies;
  std::vector<float> scratch;
  for (const int64_t i : rows) {
    const auto row = matrix.row(i, scratch);
    copies.emplace_back(row.begin(), row.end());
  }
  return copies;
}

// Some rows of A·B and of |A|·|B| in FP64, over the columns [begin, end).
struct ExactRows {
  ExactRows(const std::vector<std::vector<float>>& a_rows, const RowSource& b, int64_t begin,
            int64_t end)
      : values(a_rows.size(), std::vector<double>(end - begin)), magnitudes(values) {
    std::vector<float> scratch;
    for (int64_t p = 0; p < b.rows(); ++p) {
      const auto b_row = b.row(p, begin, end, scratch);
      for (size_t r = 0; r < a_rows.size(); ++r) {
        const double a = a_rows[r][p];
        for (size_t j = 0; j < b_row.size(); ++j) {
          const double term = a * b_row[j];
          values[r][j] += term;
          magnitudes[r][j] += std::abs(term);
        }
      }
    }
  }

  std::vector<std::vector<double>> values;
  std::vector<std::vector<double>> magnitudes;
};

}  // namespace hcpa
