#pragma once

#include <cstdint>

namespace hcpa {

// What every random test starts from: HCPA_SEED, or 1. Each test program prints it.
uint64_t test_seed();

}  // namespace hcpa
