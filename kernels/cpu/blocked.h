#pragma once

#include "kernels/cpu/isa.h"
#include "kernels/device_info.h"

namespace hcpa {

// The block sizes of the blocked product.
struct Blocking {
  int64_t depth;    // Along K. It does not depend on the threads, so neither does the result.
  int64_t rows;     // Of the packed panel of A, which the threads share through L3.
  int64_t columns;  // Of the packed block of B, which a thread keeps in its own L2.
  int threads;      // As many as the product can keep busy.
};

Blocking blocking_for(const Shape& shape, const Isa& isa, const std::vector<CacheLevel>& caches,
                      int threads);

}  // namespace hcpa
