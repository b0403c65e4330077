#pragma once

#include "common/matrix/files/source.h"

namespace hcpa {

// Floats, integers or booleans, in either order and byte order. The header is checked against the
// file's size.
MatrixSource open_npy(File file);

void write_npy(File& file, ConstView matrix, const std::vector<int64_t>& axes);

}  // namespace hcpa
