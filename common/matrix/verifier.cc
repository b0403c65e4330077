#include "common/matrix/verifier.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <limits>
#include <mutex>
#include <tuple>

#include "common/matrix/fp64.h"
#include "common/parallel.h"

namespace hcpa {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double small_product_multiplies = 1 << 24;
constexpr size_t suspects_recomputed = 6;
constexpr size_t overflowing_rows_recomputed = 32;
constexpr int64_t sampled_rows = 16;
constexpr size_t most_wrong_kept = 1024;
constexpr double overflowing = -1;  // The suspicion of a row whose residual cannot be formed.

std::vector<double> column_norms(const RowSource& matrix) {
  std::vector<double> norms(matrix.columns());
  for_ranges(matrix.columns(), matrix.rows(), [&](int64_t begin, int64_t end) {
    std::vector<float> scratch;
    for (int64_t p = 0; p < matrix.rows(); ++p) {
      const auto row = matrix.row(p, begin, end, scratch);
      for (size_t j = 0; j < row.size(); ++j) norms[begin + j] += double{row[j]} * row[j];
    }
  });
  for (double& norm : norms) norm = std::sqrt(norm);
  return norms;
}

}  // namespace

std::string Verdict::describe() const {
  const WrongElement& first = wrong.front();
  if (first.columns > 1) {
    return fmt::format(
        "a weighted sum of C[{}][{} to {}] is {}, where the exact product gives {:.9g}", first.row,
        first.column, first.column + first.columns - 1, first.found, first.expected);
  }
  return fmt::format("C[{}][{}] is {}, where the exact product has {:.9g}", first.row, first.column,
                     first.found, first.expected);
}

std::string Verdict::describe_unchecked() const {
  return fmt::format(
      "{} elements of C were not verified: they overflow, or an infinity or NaN feeds them.",
      unchecked);
}

Verifier::Verifier(RowSource a, RowSource b, Tolerance tolerance, uint64_t seed)
    : a_(a),
      b_(b),
      relative_error_(0x1p-23 * (tolerance == Tolerance::generated ? 16 : a.columns() + 8)),
      absolute_error_(tolerance == Tolerance::generated ? 0 : 0x1p-126 * a.columns()),
      column_norms_(column_norms(b)),
      probe_(b.columns()),
      rows_(a.rows()) {
  sample_.period = std::max<int64_t>(1, a.rows() / sampled_rows);
  sample_.first = scramble(seed) % sample_.period;
  draw_probe(seed);
  multiply_probe();
}

// Dividing by the column's norm gives a column of tiny values the same voice as any other.
void Verifier::draw_probe(uint64_t seed) {
  double smallest = infinity;
  for (const double norm : column_norms_) {
    if (norm > 0) smallest = std::min(smallest, norm);
  }
  if (smallest == infinity) smallest = 1;
  const uint64_t key = scramble(seed);
  for (size_t j = 0; j < probe_.size(); ++j) {
    if (!std::isfinite(column_norms_[j])) continue;
    const uint64_t bits = scramble(key + j);
    const double magnitude = 1 + static_cast<double>(bits >> 11) * 0x1p-53;
    probe_[j] = (bits & 1 ? -magnitude : magnitude) / std::max(column_norms_[j], smallest);
  }
}

void Verifier::multiply_probe() {
  std::vector<double> bx(b_.rows());
  std::vector<double> bx_magnitude(b_.rows());
  for_ranges(b_.rows(), b_.columns(), [&](int64_t begin, int64_t end) {
    std::vector<float> scratch;
    for (int64_t p = begin; p < end; ++p) {
      const auto b = b_.row(p, scratch);
      bx[p] = sum_unmasked(probe_, [&](size_t j) { return b[j] * probe_[j]; });
      bx_magnitude[p] = sum_unmasked(probe_, [&](size_t j) { return std::abs(b[j] * probe_[j]); });
    }
  });
  const double floor =
      std::numeric_limits<double>::min() +
      absolute_error_ * sum(probe_.size(), [&](size_t j) { return std::abs(probe_[j]); });
  for_ranges(a_.rows(), a_.columns(), [&](int64_t begin, int64_t end) {
    std::vector<float> scratch;
    for (int64_t i = begin; i < end; ++i) {
      const auto a = a_.row(i, scratch);
      const double scale =
          sum(a.size(), [&](size_t p) { return std::abs(a[p]) * bx_magnitude[p]; });
      rows_[i] = {.norm = std::sqrt(sum(a.size(), [&](size_t p) { return double{a[p]} * a[p]; })),
                  .expected = sum(a.size(), [&](size_t p) { return a[p] * bx[p]; }),
                  .allowed = relative_error_ * scale + floor};
    }
  });
}

// The row's residual as a share of what is allowed.
double Verifier::suspicion(ConstView c, int64_t row) const {
  const RowFacts& facts = rows_[row];
  const float* values = c.row(row);
  const double cx = sum_unmasked(probe_, [&](size_t j) { return values[j] * probe_[j]; });
  if (std::isfinite(cx)) return std::abs(cx - facts.expected) / facts.allowed;
  // By Cauchy-Schwarz, the product of the norms bounds every partial sum of an element.
  for (int64_t j = 0; j < c.columns; ++j) {
    const bool explained = probe_[j] == 0 || may_overflow(facts.norm * column_norms_[j]);
    if (!std::isfinite(values[j]) && !explained) return infinity;
  }
  return overflowing;
}

void Verifier::judge(int64_t row, int64_t column, float found, double expected, double magnitude,
                     Verdict& verdict) const {
  if (probe_[column] == 0) return;
  // Written so that a NaN is not within the tolerance.
  if (std::abs(found - expected) <= relative_error_ * magnitude + absolute_error_) return;
  if (!std::isfinite(found) && may_overflow(magnitude)) {
    ++verdict.unchecked;
  } else if (verdict.wrong.size() < most_wrong_kept) {
    verdict.wrong.push_back({row, column, found, expected});
  }
}

void Verifier::recompute(ConstView c, std::span<const int64_t> rows, Verdict& verdict) const {
  const auto a_rows = copy_rows(a_, rows);
  std::mutex mutex;
  for_ranges(c.columns, b_.rows() * std::ssize(rows), [&](int64_t begin, int64_t end) {
    const ExactRows exact(a_rows, b_, begin, end);
    const std::scoped_lock lock(mutex);
    for (size_t r = 0; r < rows.size(); ++r) {
      for (int64_t j = begin; j < end; ++j) {
        judge(rows[r], j, c(rows[r], j), exact.values[r][j - begin], exact.magnitudes[r][j - begin],
              verdict);
      }
    }
  });
}

Verdict Verifier::check(ConstView c) const {
  const bool small = 1.0 * c.rows * c.columns * a_.columns() <= small_product_multiplies;
  const auto masked = [&](int64_t i) { return !std::isfinite(rows_[i].norm); };
  std::vector<double> suspicions(c.rows);
  for_ranges(small ? 0 : c.rows, c.columns, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) suspicions[i] = masked(i) ? 0 : suspicion(c, i);
  });

  Verdict verdict;
  const int64_t masked_columns = std::count(probe_.begin(), probe_.end(), 0.0);
  std::vector<int64_t> suspects;
  std::vector<int64_t> overflowing_rows;
  for (int64_t i = 0; i < c.rows; ++i) {
    const bool overflows = suspicions[i] == overflowing;
    if (masked(i) || (overflows && overflowing_rows.size() == overflowing_rows_recomputed)) {
      verdict.unchecked += c.columns;
    } else {
      verdict.unchecked += masked_columns;
      (overflows ? overflowing_rows : suspects).push_back(i);
    }
  }
  if (!small && suspects.size() > suspects_recomputed) {
    std::partial_sort(suspects.begin(), suspects.begin() + suspects_recomputed, suspects.end(),
                      [&](int64_t x, int64_t y) { return suspicions[x] > suspicions[y]; });
    suspects.resize(suspects_recomputed);
  }
  suspects.insert(suspects.end(), overflowing_rows.begin(), overflowing_rows.end());
  for (size_t first = 0; first < suspects.size(); first += rows_per_pass) {
    const size_t count = std::min(rows_per_pass, suspects.size() - first);
    recompute(c, std::span(suspects).subspan(first, count), verdict);
  }
  std::sort(verdict.wrong.begin(), verdict.wrong.end(), [](const auto& x, const auto& y) {
    return std::tie(x.row, x.column) < std::tie(y.row, y.column);
  });
  return verdict;
}

}  // namespace hcpa
