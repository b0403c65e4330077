// Packing: copies a block into the order in which the microkernel reads it. Its loads then run
// through consecutive addresses, whatever the matrix's stride does to the cache's sets and the TLB.
#pragma once

#include "kernels/cpu/simd.h"
#include "kernels/gemm.h"

namespace hcpa {

template <class Tile>
void pack_a(ConstView a, float* packed) {
  constexpr int rows = Tile::rows;
  for (int64_t i = 0; i < a.rows; i += rows, packed += rows * a.columns) {
    const float* from = a.data + i * a.stride;
    const int64_t present = a.rows - i;
    for (int64_t p = 0; p < a.columns; ++p) {
#pragma GCC unroll 16
      for (int r = 0; r < rows; ++r)
        packed[p * rows + r] = r < present ? from[r * a.stride + p] : 0;
    }
  }
}

template <class Tile>
void pack_b(ConstView b, float* packed) {
  constexpr int width = Tile::lanes * Tile::vectors;
  constexpr int rows_ahead = 8;
  const int64_t whole = b.columns / width * width;
  for (int64_t p = 0; p < b.rows; ++p) {
    const float* from = b.data + p * b.stride;
    // Rows are too far apart for the hardware's prefetcher.
    const float* ahead = p + rows_ahead < b.rows ? from + rows_ahead * b.stride : from;
    float* to = packed + p * width;
    for (int64_t j = 0; j < whole; j += width, to += width * b.rows) {
      for (int line = 0; line < width; line += 16) __builtin_prefetch(ahead + j + line);
      std::memcpy(to, from + j, width * sizeof(float));
    }
    for (int j = 0; j < width && whole < b.columns; ++j) {
      to[j] = whole + j < b.columns ? from[whole + j] : 0;
    }
  }
}

}  // namespace hcpa
