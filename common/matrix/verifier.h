#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/matrix/digest.h"
#include "common/matrix/exact_rows.h"

namespace hcpa {

struct WrongElement {
  int64_t row = 0;
  int64_t column = 0;
  float found = 0;
  double expected = 0;
  int64_t columns = 1;  // More than one if only their weighted sum was seen.
};

struct Verdict {
  std::vector<WrongElement> wrong;  // A sample, not every one.
  int64_t unchecked = 0;            // Elements touched by a non-finite operand or by overflow.
  // The norms, over some rows that were recomputed, of the exact product and of the error that its
  // elements were allowed.
  double exact_norm = 0;
  double allowed_norm = 0;

  bool passed() const { return wrong.empty(); }
  // The relative error of C above which it would have been refused; empty if C should be zero.
  std::optional<double> verified_to() const;
  // For a verdict that did not pass: the first wrong element, in words.
  std::string describe() const;
  // For one that did: what it leaves unproved, as sentences.
  std::vector<std::string> reservations() const;
};

// Checks C = A·B in O(n²). It compares C·x with A·(B·x) in FP64 for a random x: rounding errors
// cancel in that sum and a wrong element does not. The rows with the largest residuals are then
// recomputed in FP64, and each element is held to what rounding could do to it on this data. In a
// small product every row is recomputed.
class Verifier {
 public:
  // Does the work that needs no C. The operands' memory must outlive the verifier.
  Verifier(RowSource a, RowSource b, uint64_t seed = 1);

  // `c` may be a band: the first rows of the product.
  Verdict check(ConstView c) const;

  // Checks a product that stays with the workers, from digests that cover it. Its suspect rows are
  // judged digest by digest, and its sampled rows element by element.
  Verdict check(const std::vector<Digest>& digests) const;
  DigestRecipe recipe_for(const Rect& tile) const;
  const RowSample& sample() const { return sample_; }

 private:
  static constexpr size_t suspects_recomputed = 6;

  struct RowFacts {
    double norm = 0;      // Of A's row; not finite if the row is masked.
    double expected = 0;  // Of A·(B·x).
    double scale = 0;     // Of |A|·(|B|·|x|), by which the rows' residuals are ranked.
  };

  void draw_probe(uint64_t seed);
  void multiply_probe();
  double suspicion(ConstView c, int64_t row) const;
  void keep_the_most_suspect(std::vector<int64_t>& rows,
                             const std::vector<double>& suspicions) const;

  // These are in verifier_rows.cc. `found` has the elements of each exact row, or null.
  Verdict judge_rows(std::span<const int64_t> rows, Verdict verdict,
                     const std::function<void(const ExactRows&, Verdict&)>& judge) const;
  void judge_elements(const ExactRows& exact, const std::vector<const float*>& found,
                      Verdict& verdict) const;
  void judge_strip(const ExactRows& exact, const std::vector<const float*>& found, int64_t begin,
                   int64_t end, Verdict& verdict) const;
  double outer_limit(int64_t row, int64_t column) const;
  void measure_strictness(const ExactRows& exact, Verdict& verdict) const;

  // And these in verifier_in_place.cc.
  void judge_sum(const ExactRows& exact, size_t row, const Digest& digest, Verdict& verdict) const;
  double observed_squares(std::span<const float> a, const Rect& place, double enough) const;

  RowSource a_;
  RowSource b_;
  std::vector<double> column_norms_;  // Of B; not finite if the column is masked.
  std::vector<double> probe_;         // x; zero at masked columns.
  std::vector<RowFacts> rows_;
  RowSample sample_;
};

}  // namespace hcpa
