#include "coordinator/spare_memory.h"

#include <sys/mman.h>

#include <atomic>
#include <new>

#include "common/error.h"
#include "common/units.h"

namespace hcpa {
namespace {

constexpr size_t margin_bytes = 32 * mib;
std::atomic<void*> reserve = nullptr;

// Pages that are never touched count against a limit, and take no memory.
void* claim(size_t bytes) {
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return start == MAP_FAILED ? nullptr : start;
}

void spend_reserve() {
  void* start = reserve.exchange(nullptr);
  if (start == nullptr) throw std::bad_alloc();
  munmap(start, margin_bytes);
}

}  // namespace

void check_spare_memory(double bytes, const std::string& what) {
  const size_t wanted = static_cast<size_t>(bytes) + margin_bytes;
  void* start = claim(wanted);
  if (start == nullptr) {
    throw Error("the coordinator has too little memory left for {}; raise its limit, or try later",
                what);
  }
  munmap(start, wanted);
}

void keep_memory_in_reserve() {
  std::set_new_handler(spend_reserve);
  if (reserve != nullptr) return;
  // Taking the last of what there is would cause the very failure.
  if (auto* start = static_cast<char*>(claim(2 * margin_bytes))) {
    munmap(start + margin_bytes, margin_bytes);
    reserve = start;
  }
}

}  // namespace hcpa
