#include "kernels/cuda/probe.h"
#include "kernels/cuda/tensor/instructions.cuh"

namespace hcpa {
namespace {

using namespace tensor;

constexpr int threads = 256;
constexpr int blocks_per_sm = 2;
constexpr int unroll = 16;

// Each warp does `unroll` products of 16×16 by 16×128 in a step, with whichever instruction
// cuda-tensor uses on this card.
__global__ void __launch_bounds__(threads, blocks_per_sm)
    tensor_spin_kernel(int64_t steps, float* sink) {
  float total = 0;
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  __shared__ __align__(1024) uint32_t zeros[128 * 32];
  for (int at = threadIdx.x; at < 128 * 32; at += threads) zeros[at] = 0;
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
  const auto operand = Descriptor::at(shared_address(zeros));
  float sums[64] = {};
  for (int64_t step = 0; step < steps; ++step) {
    begin_group();
#pragma unroll
    for (int i = 0; i < unroll; ++i) group_multiply(sums, operand, operand, true);
    await_group(sums);
  }
  total = sums[0];
#else
  float sums[8][4] = {};
  for (int64_t step = 0; step < steps * unroll; ++step) {
#pragma unroll
    for (int i = 0; i < 32; ++i) warp_multiply(sums[i % 8], threadIdx.x, threadIdx.x, threadIdx.x);
  }
  for (const auto& chain : sums) total += chain[0];
#endif
  if (total < 0) *sink = total;
}

}  // namespace

void for_each_tensor_probe(GpuContext& gpu, const std::function<void(const Probe&)>& visit) {
  const int blocks = gpu.info().sms * blocks_per_sm;
  const double flops = 2.0 * 16 * 16 * 128 * unroll * (threads / 32) * blocks;
  float* sink = gpu.workspace(1);
  const auto run = [&](int64_t repeats) {
    return gpu.time(
        [&] { tensor_spin_kernel<<<blocks, threads, 0, gpu.stream()>>>(repeats, sink); });
  };
  visit({"tensor", flops, run});
  // One FP32-accurate product takes three in FP16.
  visit({"fp32-tensor", flops / 3, run});
}

}  // namespace hcpa
