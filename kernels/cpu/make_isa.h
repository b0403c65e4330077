// Builds an Isa from a Tile: a vector type, its lanes, and the tile's rows and vectors per row.
//
// Each isa_*.cc passes a Tile from its own unnamed namespace. That gives the templates' instances
// internal linkage, so the linker can never hand AVX-512 code to a caller on another ISA.
#pragma once

#include "kernels/cpu/isa.h"
#include "kernels/cpu/microkernel.h"
#include "kernels/cpu/pack.h"
#include "kernels/cpu/probe_loops.h"

namespace hcpa {

template <class Tile>
constexpr Isa make_isa() {
  return {.rows = Tile::rows,
          .columns = Tile::lanes * Tile::vectors,
          .pack_a = pack_a<Tile>,
          .pack_b = pack_b<Tile>,
          .multiply = multiply_packed<Tile>,
          .spin = spin<Tile>,
          .spin_scalar = spin<ScalarOf<Tile>>,
          .lanes = Tile::lanes,
          .read = read_floats<Tile>};
}

}  // namespace hcpa
