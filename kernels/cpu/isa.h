#pragma once

#include "kernels/gemm.h"

namespace hcpa {

// Enough independent chains for two units with a latency of up to six cycles.
inline constexpr int spin_chains = 12;

// What the blocked product and the ceilings need from one instruction set.
struct Isa {
  // The register tile.
  int64_t rows;
  int64_t columns;

  // Copies A into strips of `rows` rows, each stored column by column and padded with zeros.
  void (*pack_a)(ConstView a, float* packed);
  // Copies B into strips of `columns` columns, each stored row by row and padded with zeros.
  void (*pack_b)(ConstView b, float* packed);
  // C = A·B or C += A·B, from packed operands.
  void (*multiply)(const float* a, const float* b, int64_t depth, View c, bool accumulate);

  // Multiply-adds on registers alone: `spin_chains` of them in each step, on vectors or on floats.
  float (*spin)(int64_t steps, float seed);
  float (*spin_scalar)(int64_t steps, float seed);
  int64_t lanes;
  // Loads `count` floats, a multiple of 256, `passes` times over.
  float (*read)(const float* data, int64_t count, int64_t passes);
};

// Each returns null if this CPU lacks the instructions.
const Isa* portable_isa();
const Isa* avx2_isa();
const Isa* avx512_isa();

inline const Isa* best_isa() {
  if (avx512_isa()) return avx512_isa();
  return avx2_isa() ? avx2_isa() : portable_isa();
}

}  // namespace hcpa
