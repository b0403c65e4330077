// The one table of kernels. Benchmarks, tests, workers and the report all read it.
#include <fmt/format.h>

#include "common/error.h"
#include "kernels/cpu/isa/isa.h"
#include "kernels/cpu/rungs.h"
#include "kernels/cuda/plan.h"
#include "kernels/cuda/rungs.h"
#include "kernels/kernel.h"
#include "kernels/vendor/peers.h"

namespace hcpa {
namespace {

auto needs(const Isa* (*isa)(), const char* instructions) {
  return [=](const DeviceInfo&) {
    return isa() ? std::string() : fmt::format("this CPU has no {}", instructions);
  };
}

auto blocked_with(const Isa* (*isa)()) {
  return [=](const Gemm& gemm, CpuContext& cpu) { cpu_blocked(gemm, cpu, *isa()); };
}

std::vector<Kernel> make_table() {
  return {
      {.name = "cpu-naive",
       .on_cpu = cpu_naive,
       .traffic = traffic_of_column_walk,
       .traffic_with_b_transposed = traffic_of_row_walk,
       .takes_transposes = true,
       .compute_ceiling = "fp32-scalar",
       .summary = "The i-j-k triple loop, one float at a time: it walks down B's columns."},
      {.name = "cpu-naive-unchained",
       .on_cpu = cpu_naive_unchained,
       .traffic = traffic_of_column_walk,
       .traffic_with_b_transposed = traffic_of_row_walk,
       .takes_transposes = true,
       .compute_ceiling = "fp32-scalar",
       .summary = "The same loads into four sums, so that no addition waits for the last."},
      {.name = "cpu-reordered",
       .on_cpu = cpu_reordered,
       .traffic = traffic_of_row_walk,
       .compute_ceiling = "fp32-scalar",
       .summary = "i-k-j, still scalar: it walks along B's rows and uses whole cache lines."},
      {.name = "cpu-avx2",
       .on_cpu = cpu_avx2,
       .obstacle = needs(avx2_isa, "AVX2 and FMA"),
       .traffic = traffic_of_row_walk,
       .compute_ceiling = avx512_isa() ? "fp32-avx2" : "fp32",
       .summary = "Eight floats per instruction, but all of B is read again for each row of C."},
      {.name = "cpu-portable-blocked",
       .role = Role::tuned,
       .on_cpu = blocked_with(portable_isa),
       .traffic = traffic_of_packed_blocks(portable_isa),
       .takes_transposes = true,
       .compute_ceiling = "fp32-portable",
       .summary = "Packed blocks that stay in cache and a register tile, in 128-bit vectors."},
      {.name = "cpu-avx2-blocked",
       .role = Role::tuned,
       .on_cpu = blocked_with(avx2_isa),
       .obstacle = needs(avx2_isa, "AVX2 and FMA"),
       .traffic = traffic_of_packed_blocks(avx2_isa),
       .takes_transposes = true,
       .compute_ceiling = avx512_isa() ? "fp32-avx2" : "fp32",
       .summary = "The same blocks around a 6x16 tile of AVX2 fused multiply-adds."},
      {.name = "cpu-avx512-blocked",
       .role = Role::tuned,
       .on_cpu = blocked_with(avx512_isa),
       .obstacle = needs(avx512_isa, "AVX-512"),
       .traffic = traffic_of_packed_blocks(avx512_isa),
       .takes_transposes = true,
       .summary = "The same blocks around a 6x64 tile of AVX-512 fused multiply-adds."},
      blas_kernel("blas", "libopenblas.so.0", "OpenBLAS, the peer on the CPU.",
                  "; install libopenblas0-pthread"),
      {.name = "cuda-naive",
       .on_gpu = cuda_naive,
       .traffic = traffic_of_cuda_naive,
       .wasted_share = 7.0 / 8,  // Each sector of 32 bytes brings one float.
       .summary = "One thread per element; a warp's threads read 32 different rows of A."},
      {.name = "cuda-coalesced",
       .on_gpu = cuda_coalesced,
       .traffic = traffic_of_cuda_coalesced,
       .summary = "Neighbouring threads read neighbouring addresses: one transaction per warp."},
      {.name = "cuda-tiled",
       .on_gpu = cuda_tiled,
       .traffic = traffic_of_cuda_tiled,
       .summary = "32x32 tiles in shared memory: each value fetched serves 32 threads."},
      {.name = "cuda-register",
       .on_gpu = cuda_register,
       .traffic = traffic_of_cuda_register,
       .summary = "8x8 outputs per thread and 16-byte loads: each shared read serves 8 products."},
      {.name = "cuda-pipelined",
       .role = Role::tuned,
       .on_gpu = cuda_pipelined,
       .traffic = traffic_of_cuda_pipelined,
       .summary = "Warp tiles and double buffering, with the tile fitted to the card and product."},
      {.name = "cuda-tensor",
       .role = Role::tuned,
       .on_gpu = cuda_tensor,
       .traffic = traffic_of_cuda_tensor,
       .compute_ceiling = "fp32-tensor",
       .edge_factor = 2.5,
       .summary = "Three FP16 products of split operands on the tensor cores, as exact as FP32."},
      {.name = "cublas",
       .role = Role::peer,
       .on_gpu = cublas_gemm,
       .obstacle = [](const DeviceInfo&) { return cublas_obstacle(); },
       .traffic = traffic_of_cuda_pipelined,
       .summary = "cuBLAS in FP32 with TF32 off, the peer on the GPU.",
       .version = cublas_version,
       .from_host = cublas_from_host},
  };
}

}  // namespace

std::string Kernel::obstacle_on(const DeviceInfo& device) const {
  if (kind() != device.kind) return device.is_gpu() ? "it is a CPU kernel" : "it is a GPU kernel";
  return obstacle ? obstacle(device) : "";
}

const std::vector<Kernel>& all_kernels() {
  static const std::vector<Kernel> table = make_table();
  return table;
}

const std::vector<Kernel>& tile_variants() {
  static const std::vector<Kernel> variants = [] {
    std::vector<Kernel> all;
    for (int tile = 0; tile < std::ssize(tile_shapes); ++tile) {
      for (const bool split : {false, true}) {
        all.push_back(
            {.name = "cuda-pipelined:" + tile_shapes[tile].name() + (split ? ":split" : ""),
             .on_gpu = [=](const Gemm& gemm,
                           GpuContext& gpu) { cuda_pipelined_with(gemm, gpu, tile, split); },
             .traffic =
                 [=](const Shape& shape, const DeviceInfo& gpu) {
                   return traffic_of_cuda_tile(shape, gpu, tile);
                 },
             .summary = "cuda-pipelined, held to one tile shape."});
      }
    }
    return all;
  }();
  return variants;
}

}  // namespace hcpa
