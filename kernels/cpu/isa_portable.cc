// 128-bit vectors, which every 64-bit processor has: SSE2 on x86, NEON on Arm. The tile is 4x12,
// because SSE2 needs two instructions to broadcast an element of A.
#include "kernels/cpu/make_isa.h"

namespace hcpa {
namespace {

struct Tile {
  using Vector = float __attribute__((vector_size(16)));
  static constexpr int lanes = 4;
  static constexpr int rows = 4;
  static constexpr int vectors = 3;
};

}  // namespace

const Isa* portable_isa() {
  static constexpr Isa portable = make_isa<Tile>();
  return &portable;
}

}  // namespace hcpa
