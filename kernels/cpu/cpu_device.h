#pragma once

#include "kernels/device.h"

namespace hcpa {

// With 0 threads, one for each permitted core.
std::unique_ptr<Device> open_cpu(int threads);

}  // namespace hcpa
