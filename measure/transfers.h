#pragma once

#include "common/matrix/verifier.h"
#include "common/results/results.h"
#include "kernels/device.h"
#include "kernels/kernel.h"

namespace hcpa {

struct HostEntrant {
  const Kernel* kernel;
  Measurement* record;
};

// Times each kernel from pinned host memory back to it, in turns, and fills in its record. A peer
// tries each of its own ways to do that, and is credited with the best.
void time_with_transfers(Device& gpu, const std::vector<HostEntrant>& entrants,
                         const Gemm& resident, const Verifier& verifier, int rounds);

}  // namespace hcpa
