// A 12x32 tile: 24 sums, two vectors of B and a broadcast of A fit the 32 registers of AVX-512.
#include "kernels/cpu/make_isa.h"

namespace hcpa {
namespace {

struct Tile {
  using Vector = float __attribute__((vector_size(64)));
  static constexpr int lanes = 16;
  static constexpr int rows = 12;
  static constexpr int vectors = 2;
};

}  // namespace

extern constinit const Isa avx512 = make_isa<Tile>();

}  // namespace hcpa
