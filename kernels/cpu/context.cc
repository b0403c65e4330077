#include "kernels/cpu/context.h"

#include <algorithm>

#include "common/shape.h"
#include "common/units.h"
#include "kernels/cpu/topology.h"

namespace hcpa {

CpuContext::CpuContext(int threads) : pool_(threads), caches_(topology().caches) {
  for (CacheLevel& cache : caches_) cache.instances = std::min<int64_t>(cache.instances, threads);
}

float* CpuContext::workspace(int64_t count) {
  if (count > workspace_count_) {
    // Whole huge pages: on them a block spreads evenly over the sets of L2.
    const int64_t rounded = round_up(count, 2 * mib / sizeof(float));
    workspace_ = map_memory(rounded);
    workspace_count_ = rounded;
  }
  return workspace_.get();
}

}  // namespace hcpa
