#pragma once

#include "kernels/cuda/slices.h"
#include "kernels/device.h"

namespace hcpa {

std::unique_ptr<Device> make_gpu_device(const DeviceInfo& info, const Partition& partition);

}  // namespace hcpa
