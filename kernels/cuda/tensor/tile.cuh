// A 128×128 tile of C across 256 threads, as the tensor cores leave it, and its way out to memory.
#pragma once

#include "kernels/cuda/tensor/split.cuh"

namespace hcpa::tensor {

inline constexpr int tile_threads = 256;
inline constexpr int sums_per_thread = lines * lines / tile_threads;

struct Product {
  Operands in;
  View c;
  bool accumulate;
  // For each tile and thread, a bit for each sum that is left for the repair kernel.
  uint64_t* doubts;

  __host__ __device__ int tiles() const { return in.a.bands * in.b.bands; }
};

struct TilePlace {
  __device__ TilePlace(const Operands& in, int index) {
    const int group = index / (group_rows * in.b.bands);
    const int within = index % (group_rows * in.b.bands);
    const int height = min(group_rows, in.a.bands - group * group_rows);
    a_band = group * group_rows + within % height;
    b_band = within / height;
  }

  int a_band;
  int b_band;
};

// A warp holds 16 rows. Of each 8 columns, a thread holds two neighbours in two rows 8 apart.
__device__ inline int row_of(int thread, int sum) {
  return thread / 32 * 16 + thread % 32 / 4 + sum / 2 % 2 * 8;
}
__device__ inline int column_of(int thread, int sum) {
  return sum / 4 * 8 + thread % 4 * 2 + sum % 2;
}

// What the end of a tile needs to know of a line.
struct LineScale {
  int shift;
  float doubt;  // Its part of the size below which a scaled sum cannot be trusted.
};

// A lossy element is off by at most 2⁻²⁵, and meets one of at most 2¹⁵. So n of them move a sum by
// at most n·2⁻¹⁰, which is within FP32's own bound of K·2⁻²³ of the sum if that is √n·2¹⁴/√K or
// more.
__device__ inline LineScale scale_of(LineFacts facts, int64_t k) {
  return {facts.shift(), facts.finite() ? 0x1p14F * sqrtf(__fdividef(facts.lossy, k)) : NAN};
}

// Undoes the scaling, and stores the sums that can be trusted.
__device__ inline void store_tile(const Product& product, int index,
                                  const float (&sums)[sums_per_thread]) {
  const TilePlace place(product.in, index);
  const View c = product.c;
  const int thread = threadIdx.x;
  const int64_t k = product.in.a.values.columns;
  const int top = place.a_band * lines;
  const int left = place.b_band * lines;
  const LineScale rows[2] = {scale_of(product.in.a.facts[top + row_of(thread, 0)], k),
                             scale_of(product.in.a.facts[top + row_of(thread, 2)], k)};
  // Each lane works out four of the columns, and passes them to the lanes that need them.
  LineScale of_lane[lines / 32];
#pragma unroll
  for (int part = 0; part < lines / 32; ++part)
    of_lane[part] = scale_of(product.in.b.facts[left + 32 * part + thread % 32], k);
  const bool in_pairs = reinterpret_cast<uintptr_t>(c.data) % 8 == 0 && c.stride % 2 == 0;

  uint64_t doubts = 0;
#pragma unroll
  for (int first = 0; first < sums_per_thread; first += 4) {
    LineScale columns[2];
#pragma unroll
    for (int x = 0; x < 2; ++x) {
      const int lane = column_of(thread, first + x) % 32;
      columns[x] = {__shfl_sync(~0U, of_lane[first / 16].shift, lane),
                    __shfl_sync(~0U, of_lane[first / 16].doubt, lane)};
    }
#pragma unroll
    for (int y = 0; y < 2; ++y) {
      const int i = top + row_of(thread, first + 2 * y);
      const int j = left + column_of(thread, first);
      float values[2];
      bool stored[2];
#pragma unroll
      for (int x = 0; x < 2; ++x) {
        const float sum = sums[first + 2 * y + x];
        const bool inside = i < c.rows && j + x < c.columns;
        stored[x] = inside && fabsf(sum) >= rows[y].doubt + columns[x].doubt;
        doubts |= uint64_t{inside && !stored[x]} << (first + 2 * y + x);
        values[x] = ldexpf(sum, -rows[y].shift - columns[x].shift);
      }
      float* to = c.data + i * c.stride + j;
      if (in_pairs && stored[0] && stored[1]) {
        const float2 old = product.accumulate ? *reinterpret_cast<float2*>(to) : float2{};
        *reinterpret_cast<float2*>(to) = {old.x + values[0], old.y + values[1]};
        continue;
      }
#pragma unroll
      for (int x = 0; x < 2; ++x) {
        if (stored[x]) to[x] = (product.accumulate ? to[x] : 0) + values[x];
      }
    }
  }
  product.doubts[int64_t{index} * tile_threads + thread] = doubts;
}

}  // namespace hcpa::tensor
