#pragma once

#include "common/matrix/files/source.h"
#include "common/matrix/files/text_layout.h"

namespace hcpa {

// CSV or plain text. Only all of it shows its shape, so it is read at once.
MatrixSource open_text(const File& file, const TextOptions& options);

// Each writes the fewest digits that read back to the same bits.
void write_text(File& file, ConstView matrix, char delimiter);
void write_matrix_market(File& file, ConstView matrix);

}  // namespace hcpa
