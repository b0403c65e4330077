// Keeps a shortage of memory from reaching the small allocations, of the event loop and of gRPC,
// whose failure would end the process.
#pragma once

#include <string>

namespace hcpa {

// Throws an Error that names `what`, unless the system would give this much and a margin.
void check_spare_memory(double bytes, const std::string& what);

// Sets memory aside, which the first `new` that fails gets. Call it again to renew it.
void keep_memory_in_reserve();

}  // namespace hcpa
