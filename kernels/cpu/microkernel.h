// The microkernel keeps a tile of C in registers for the whole depth of a block. Each step loads
// one row of B and one column of A and does rows × columns multiply-adds with them, so the
// arithmetic units, not the loads, set the pace.
#pragma once

#include "kernels/cpu/simd.h"
#include "kernels/gemm.h"

namespace hcpa {

template <class Tile>
[[gnu::always_inline]] inline void multiply_tile(const float* a, const float* b, int64_t depth,
                                                 float* c, int64_t stride, bool accumulate) {
  using Vector = typename Tile::Vector;
  constexpr int rows = Tile::rows;
  constexpr int vectors = Tile::vectors;
  constexpr int width = Tile::lanes * vectors;

  Vector sums[rows][vectors] = {};
#pragma GCC unroll 16
  for (int r = 0; r < rows; ++r) {
    __builtin_prefetch(c + r * stride, 1, 2);
    __builtin_prefetch(c + r * stride + width - 1, 1, 2);
  }
#pragma GCC unroll 4
  for (int64_t p = 0; p < depth; ++p, a += rows, b += width) {
#pragma GCC unroll 16
    for (int r = 0; r < rows; ++r) {
#pragma GCC unroll 4
      for (int v = 0; v < vectors; ++v) sums[r][v] += a[r] * load<Tile>(b + v * Tile::lanes);
    }
  }
#pragma GCC unroll 16
  for (int r = 0; r < rows; ++r) {
#pragma GCC unroll 4
    for (int v = 0; v < vectors; ++v) {
      float* to = c + r * stride + v * Tile::lanes;
      store<Tile>(to, accumulate ? load<Tile>(to) + sums[r][v] : sums[r][v]);
    }
  }
}

// A tile that hangs over C's edge is computed whole in a buffer, and only its inside is copied.
template <class Tile>
[[gnu::noinline]] void multiply_edge(const float* a, const float* b, int64_t depth, View c,
                                     bool accumulate) {
  constexpr int width = Tile::lanes * Tile::vectors;
  float tile[Tile::rows * width];
  multiply_tile<Tile>(a, b, depth, tile, width, false);
  for (int64_t r = 0; r < c.rows && r < Tile::rows; ++r) {
    float* to = c.data + r * c.stride;
    for (int64_t j = 0; j < c.columns && j < width; ++j) {
      to[j] = accumulate ? to[j] + tile[r * width + j] : tile[r * width + j];
    }
  }
}

// One strip of A stays in L1 while the block of B streams past it from L2.
template <class Tile>
void multiply_packed(const float* a, const float* b, int64_t depth, View c, bool accumulate) {
  constexpr int width = Tile::lanes * Tile::vectors;
  for (int64_t i = 0; i < c.rows; i += Tile::rows) {
    for (int64_t j = 0; j < c.columns; j += width) {
      const View rest{c.data + i * c.stride + j, c.rows - i, c.columns - j, c.stride};
      if (rest.rows >= Tile::rows && rest.columns >= width) {
        multiply_tile<Tile>(a + i * depth, b + j * depth, depth, rest.data, c.stride, accumulate);
      } else {
        multiply_edge<Tile>(a + i * depth, b + j * depth, depth, rest, accumulate);
      }
    }
  }
}

}  // namespace hcpa
