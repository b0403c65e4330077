#include "tests/support/reference.h"

#include <cmath>
#include <vector>

#include "common/error.h"

namespace hcpa {

Matrix reference_product(ConstView a, ConstView b) {
  Matrix c(a.rows, b.columns);
  for (int64_t i = 0; i < a.rows; ++i) {
    float* row = c.view().row(i);
    for (int64_t p = 0; p < a.columns; ++p) {
      for (int64_t j = 0; j < b.columns; ++j) row[j] += a(i, p) * b(p, j);
    }
  }
  return c;
}

testing::AssertionResult is_product(ConstView a, ConstView b, ConstView c, float start) {
  if (c.rows != a.rows || c.columns != b.columns) {
    return testing::AssertionFailure() << "C is " << c.rows << "x" << c.columns;
  }
  for (int64_t i = 0; i < c.rows; ++i) {
    std::vector<double> exact(c.columns, start);
    std::vector<double> magnitude(c.columns, std::abs(start));
    for (int64_t p = 0; p < a.columns; ++p) {
      for (int64_t j = 0; j < c.columns; ++j) {
        exact[j] += double{a(i, p)} * b(p, j);
        magnitude[j] += std::abs(double{a(i, p)} * b(p, j));
      }
    }
    for (int64_t j = 0; j < c.columns; ++j) {
      if (std::abs(c(i, j) - exact[j]) <= 0x1p-19 * magnitude[j]) continue;
      return testing::AssertionFailure()
             << "C[" << i << "][" << j << "] is " << c(i, j) << ", not " << exact[j] << ", in "
             << c.rows << "x" << c.columns << "x" << a.columns;
    }
  }
  return testing::AssertionSuccess();
}

std::string input_error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(no InputError)";
}

}  // namespace hcpa
