#pragma once

#include "worker/worker.h"

namespace hcpa {

// The rate of the worker's kernel on resident data, or its limit if the kernel can reach that.
double measure_solo_speed(const Worker& worker);

}  // namespace hcpa
