#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <thread>
#include <vector>

namespace hcpa {

// Threads that stay alive between products. One caller at a time.
class ThreadPool {
 public:
  explicit ThreadPool(int threads);
  ~ThreadPool();

  int size() const { return static_cast<int>(helpers_.size()) + 1; }

  // Runs `body(thread)` for each thread in [0, threads), the caller being thread 0, and returns
  // when all are done. `body` must not throw.
  template <class Body>
  void run(int threads, const Body& body) {
    dispatch(threads, &body,
             [](const void* erased, int thread) { (*static_cast<const Body*>(erased))(thread); });
  }

 private:
  using Call = void (*)(const void*, int);

  struct alignas(64) Helper {
    std::atomic<uint32_t> round{0};
    std::atomic<int> cpu{-1};  // Where it last ran.
    std::jthread thread;
  };

  void dispatch(int threads, const void* body, Call call);
  void serve(Helper& helper, int index);
  void find_own_cpu(Helper& helper, int index);

  const void* body_ = nullptr;
  Call call_ = nullptr;  // Null tells a helper to end.
  int callers_cpu_ = -1;
  std::atomic<uint32_t> working_{0};
  std::vector<std::unique_ptr<Helper>> helpers_;
};

}  // namespace hcpa
