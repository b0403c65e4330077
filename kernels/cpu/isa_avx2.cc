// A 6x16 tile: twelve sums, two vectors of B and a broadcast of A fit the 16 registers of AVX2.
#include "kernels/cpu/make_isa.h"

namespace hcpa {
namespace {

struct Tile {
  using Vector = float __attribute__((vector_size(32)));
  static constexpr int lanes = 8;
  static constexpr int rows = 6;
  static constexpr int vectors = 2;
};

}  // namespace

extern constinit const Isa avx2 = make_isa<Tile>();

}  // namespace hcpa
