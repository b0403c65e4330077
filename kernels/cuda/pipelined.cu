// cuda-pipelined: cuda-register with every wait hidden behind arithmetic.
//
// - The next tiles travel to shared memory while the present ones are used (tile_loader.cuh), and
//   the next fragments travel to registers while the present ones are multiplied (pipelined.cuh).
// - A warp owns a compact part of the block's tile, so its reads of shared memory are broadcasts.
// - The tile's shape is chosen for the card and the product, and the tiles of a last, partial wave
//   are split along K so that no SM stands idle (plan.h).
//
// The limit that remains is instruction issue: every load takes the slot of a multiply-add.
#include <utility>

#include "kernels/cuda/pipelined.cuh"
#include "kernels/cuda/rungs.h"

namespace hcpa {
namespace {

template <size_t Index>
struct Family {
  static constexpr TileShape tile = tile_shapes[Index];
};

template <size_t... Index>
constexpr auto launchers(std::index_sequence<Index...>) {
  return std::array{launch_pipelined<Family<Index>>...};
}

}  // namespace

void cuda_pipelined(const Gemm& gemm, GpuContext& gpu) {
  gpu.in_launches(gemm, 120e9, [&](const Gemm& part) {
    const Plan plan = plan_product(part.shape(), gpu.info());
    launchers(std::make_index_sequence<tile_shapes.size()>())[plan.tile](part, plan, gpu);
  });
}

}  // namespace hcpa
