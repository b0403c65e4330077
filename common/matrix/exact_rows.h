#pragma once

#include <vector>

#include "common/matrix/rounding.h"
#include "common/matrix/row_source.h"

namespace hcpa {

// Rows that are worth recomputing in one pass over B.
inline constexpr size_t rows_per_pass = 8;

// Some rows of A·B in FP64, made in one pass over B on all cores. They are counted from 0, in the
// order of `rows`.
class ExactRows {
 public:
  ExactRows(const RowSource& a, const RowSource& b, std::span<const int64_t> rows);

  size_t size() const { return rows_.size(); }
  int64_t row_of_c(size_t row) const { return rows_[row].index; }
  std::span<const float> row_of_a(size_t row) const { return rows_[row].a; }
  double value(size_t row, int64_t column) const { return rows_[row].values[column]; }
  Rounding expected_rounding(size_t row, int64_t column) const;

 private:
  struct Row {
    int64_t index = 0;
    std::vector<float> a;
    std::vector<double> values;
    std::vector<double> squared_sums;
    std::vector<double> squared_terms;
  };

  void multiply(const RowSource& b, int64_t begin, int64_t end);

  std::vector<Row> rows_;
};

// The columns of a matrix that share a cache line, and so are best copied together.
inline constexpr int64_t strip_columns = 16;
// The columns [begin, end) of a matrix, each in a vector of its own.
std::vector<std::vector<float>> copy_columns(const RowSource& matrix, int64_t begin, int64_t end);

}  // namespace hcpa
