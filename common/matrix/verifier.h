#pragma once

#include <string>
#include <vector>

#include "common/matrix/digest.h"
#include "common/matrix/row_source.h"

namespace hcpa {

// How far an element may be from the exact product, with ε = 2⁻²³.
enum class Tolerance {
  // 16·ε·(|A|·|B|). For the generator's zero-mean operands, whose rounding errors cancel.
  // TF32 arithmetic fails it.
  generated,
  // (K+8)·ε·(|A|·|B|) + K·2⁻¹²⁶, which no correct FP32 kernel exceeds on any data.
  any_data,
};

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

  bool passed() const { return wrong.empty(); }
  // For a verdict that did not pass: the first wrong element, in words.
  std::string describe() const;
  std::string describe_unchecked() const;
};

// Checks C = A·B in O(n²). It compares C·x with A·(B·x) in FP64 for a random x: rounding errors
// cancel in that sum and a wrong element does not. The rows with the largest residuals are then
// recomputed in FP64 and held to the tolerance. In a small product every row is recomputed.
class Verifier {
 public:
  // Does the work that needs no C. The operands' memory must outlive the verifier.
  Verifier(RowSource a, RowSource b, Tolerance tolerance, uint64_t seed = 1);

  // `c` may be a band: the first rows of the product.
  Verdict check(ConstView c) const;

  // Checks a product that stays with the workers, from digests that cover it. Its suspect rows are
  // judged digest by digest, and its sampled rows element by element.
  Verdict check(const std::vector<Digest>& digests) const;
  DigestRecipe recipe_for(const Rect& tile) const;
  const RowSample& sample() const { return sample_; }

 private:
  struct RowFacts {
    double norm = 0;      // Of A's row; not finite if the row is masked.
    double expected = 0;  // Of A·(B·x).
    double allowed = 0;   // The largest residual that the tolerance permits.
  };

  void draw_probe(uint64_t seed);
  void multiply_probe();
  double suspicion(ConstView c, int64_t row) const;
  void judge(int64_t row, int64_t column, float found, double expected, double magnitude,
             Verdict& verdict) const;
  void judge(const Digest& digest, int64_t row, const std::vector<double>& exact,
             const std::vector<double>& magnitudes, Verdict& verdict) const;
  void recompute(ConstView c, std::span<const int64_t> rows, Verdict& verdict) const;

  RowSource a_;
  RowSource b_;
  double relative_error_;
  double absolute_error_;
  std::vector<double> column_norms_;  // Of B; not finite if the column is masked.
  std::vector<double> probe_;         // x; zero at masked columns.
  std::vector<RowFacts> rows_;
  RowSample sample_;
};

}  // namespace hcpa
