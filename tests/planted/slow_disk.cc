// Preloaded, it makes each wait for the disk a fifth of a second longer.
#include <dlfcn.h>

#include <chrono>
#include <thread>

namespace {

template <class... Arguments>
int slowly(const char* function, Arguments... arguments) {
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_NEXT, function))(arguments...);
}

}  // namespace

extern "C" {
int fsync(int file) { return slowly("fsync", file); }
int fdatasync(int file) { return slowly("fdatasync", file); }
int msync(void* start, size_t bytes, int flags) { return slowly("msync", start, bytes, flags); }
}
