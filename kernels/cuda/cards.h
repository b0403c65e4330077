#pragma once

#include "kernels/device.h"

namespace hcpa {

// For the card that is selected.
bool runs_hopper_code();

// Every spec must name a card.
std::vector<std::unique_ptr<Device>> open_gpus(const std::vector<DeviceSpec>& specs);

}  // namespace hcpa
