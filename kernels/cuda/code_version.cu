#include "kernels/cuda/cards.h"
#include "kernels/cuda/runtime.h"

namespace hcpa {
namespace {

__global__ void witness_kernel() {}

}  // namespace

bool runs_hopper_code() {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, witness_kernel), "loading hcpa's kernels");
  return attributes.ptxVersion == 90;
}

}  // namespace hcpa
