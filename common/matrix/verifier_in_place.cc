// The verifier's check of a product that never leaves the workers.
#include "common/matrix/fp64.h"
#include "common/matrix/verifier.h"
#include "common/parallel.h"

namespace hcpa {
namespace {

constexpr size_t suspects_recomputed = 6;
// x has random signs, so by Hoeffding's inequality errors within the tolerance take a weighted sum
// further than this many times their root sum of squares less than once in 10¹³ tries.
constexpr double deviations = 8;

}  // namespace

DigestRecipe Verifier::recipe_for(const Rect& tile) const {
  const auto first = probe_.begin() + tile.column;
  return {tile.column, {first, first + tile.columns}, sample_};
}

void Verifier::judge(const Digest& digest, int64_t row, const std::vector<double>& exact,
                     const std::vector<double>& magnitudes, Verdict& verdict) const {
  const Rect& place = digest.place;
  double expected = 0;
  double squares = 0;
  bool overflows = false;
  const int64_t sampled = (sample_.before(row) - sample_.before(place.row)) * place.columns;
  for (int64_t j = place.column; j < place.column + place.columns; ++j) {
    if (probe_[j] == 0) continue;
    expected += exact[j] * probe_[j];
    squares += std::pow((relative_error_ * magnitudes[j] + absolute_error_) * probe_[j], 2);
    overflows |= may_overflow(magnitudes[j]);
    if (!sample_.holds(row)) continue;
    judge(row, j, digest.sampled[sampled + j - place.column], exact[j], magnitudes[j], verdict);
  }
  const double found = digest.sums[row - place.row];
  if (overflows || std::abs(found - expected) <= deviations * std::sqrt(squares)) return;
  verdict.wrong.push_back({row, place.column, static_cast<float>(found), expected, place.columns});
}

Verdict Verifier::check(const std::vector<Digest>& digests) const {
  const int64_t columns = b_.columns();
  std::vector<double> cx(a_.rows());
  for (const Digest& digest : digests) {
    for (int64_t i = 0; i < digest.place.rows; ++i) cx[digest.place.row + i] += digest.sums[i];
  }
  double largest_norm = 0;
  for (const double norm : column_norms_) {
    if (std::isfinite(norm)) largest_norm = std::max(largest_norm, norm);
  }

  Verdict verdict;
  const int64_t masked_columns = std::count(probe_.begin(), probe_.end(), 0.0);
  std::vector<int64_t> rows;
  std::vector<std::pair<double, int64_t>> suspects;
  for (int64_t i = 0; i < a_.rows(); ++i) {
    const RowFacts& facts = rows_[i];
    const bool masked = !std::isfinite(facts.norm) ||
                        (!std::isfinite(cx[i]) && may_overflow(facts.norm * largest_norm));
    verdict.unchecked += masked ? columns : masked_columns;
    if (masked) continue;
    if (sample_.holds(i)) {
      rows.push_back(i);
    } else {
      const double suspicion = std::abs(cx[i] - facts.expected) / facts.allowed;
      suspects.emplace_back(std::isnan(suspicion) ? INFINITY : suspicion, i);
    }
  }
  std::sort(suspects.rbegin(), suspects.rend());
  suspects.resize(std::min(suspects.size(), suspects_recomputed));
  for (const auto& [suspicion, row] : suspects) rows.push_back(row);

  for (size_t first = 0; first < rows.size(); first += rows_per_pass) {
    const auto pass = std::span(rows).subspan(first, std::min(rows_per_pass, rows.size() - first));
    const auto a_rows = copy_rows(a_, pass);
    std::vector<std::vector<double>> exact(pass.size(), std::vector<double>(columns));
    auto magnitudes = exact;
    for_ranges(columns, b_.rows() * std::ssize(pass), [&](int64_t begin, int64_t end) {
      const ExactRows part(a_rows, b_, begin, end);
      for (size_t r = 0; r < pass.size(); ++r) {
        std::copy(part.values[r].begin(), part.values[r].end(), exact[r].begin() + begin);
        std::copy(part.magnitudes[r].begin(), part.magnitudes[r].end(),
                  magnitudes[r].begin() + begin);
      }
    });
    for (const Digest& digest : digests) {
      for (size_t r = 0; r < pass.size(); ++r) {
        if (!digest.place.contains(pass[r], digest.place.column)) continue;
        judge(digest, pass[r], exact[r], magnitudes[r], verdict);
      }
    }
  }
  return verdict;
}

}  // namespace hcpa
