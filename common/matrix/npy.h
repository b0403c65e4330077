#pragma once

#include <string>
#include <vector>

#include "common/matrix/matrix.h"
#include "common/shape.h"

namespace hcpa {

// The two factors of a product, as read from .npy files.
struct Factors {
  Matrix a;
  Matrix b;
  Shape shape;
  // The shape that NumPy's matmul would give: a 1-D factor takes its axis out of the product.
  std::vector<int64_t> product_axes;
  std::vector<std::string> notes;  // For the user: what was rounded.
};

// Reads floats, integers or booleans in either order and byte order. Both headers are checked,
// against each other and the files' sizes, before any element is read.
Factors read_factors(const std::string& a_path, const std::string& b_path);

// One matrix, by the same rules. A 1-D array becomes a column.
Matrix read_matrix(const std::string& path, std::vector<std::string>& notes);

// Throws an InputError unless `path` is a .npy file that can be written.
void check_npy_output(const std::string& path);

void write_npy(const std::string& path, const Matrix& matrix, const std::vector<int64_t>& axes);

}  // namespace hcpa
