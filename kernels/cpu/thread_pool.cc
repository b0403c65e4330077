#include "kernels/cpu/thread_pool.h"

#include <sched.h>

#include "common/clock.h"

namespace hcpa {
namespace {

// Waking a sleeping thread takes tens of microseconds, more than a small product does, so a
// waiter polls for a moment first.
void wait_for_change(const std::atomic<uint32_t>& value, uint32_t old) {
  const auto give_up = Clock::now() + std::chrono::microseconds(200);
  while (value.load() == old && Clock::now() < give_up) std::this_thread::yield();
  value.wait(old);
}

}  // namespace

ThreadPool::ThreadPool(int threads) {
  for (int index = 1; index < threads; ++index) {
    Helper& helper = *helpers_.emplace_back(std::make_unique<Helper>());
    helper.thread = std::jthread([this, &helper, index] { serve(helper, index); });
  }
}

ThreadPool::~ThreadPool() {
  call_ = nullptr;
  for (const auto& helper : helpers_) {
    ++helper->round;
    helper->round.notify_one();
  }
}

void ThreadPool::dispatch(int threads, const void* body, Call call) {
  body_ = body;
  call_ = call;
  callers_cpu_ = sched_getcpu();
  working_ = threads - 1;
  for (int index = 1; index < threads; ++index) {
    ++helpers_[index - 1]->round;
    helpers_[index - 1]->round.notify_one();
  }
  call(body, 0);
  while (const uint32_t working = working_.load()) wait_for_change(working_, working);
}

// Linux may wake a thread on its waker's CPU and leave the two there for many milliseconds, at half
// speed. Pinning would cure that, but would also pile several programs onto the same cores; so a
// thread that finds itself crowded steps aside once, and is then free again.
void ThreadPool::find_own_cpu(Helper& helper, int index) {
  const int cpu = helper.cpu = sched_getcpu();
  bool crowded = cpu == callers_cpu_;
  for (int other = 1; other < index; ++other) crowded |= cpu == helpers_[other - 1]->cpu;
  cpu_set_t permitted;
  if (!crowded || sched_getaffinity(0, sizeof permitted, &permitted) != 0) return;
  cpu_set_t vacant = permitted;
  CPU_CLR(callers_cpu_, &vacant);
  for (const auto& other : helpers_) CPU_CLR(other->cpu, &vacant);
  if (CPU_COUNT(&vacant) == 0) return;
  sched_setaffinity(0, sizeof vacant, &vacant);
  sched_setaffinity(0, sizeof permitted, &permitted);
  helper.cpu = sched_getcpu();
}

void ThreadPool::serve(Helper& helper, int index) {
  for (uint32_t round = 0;; ++round) {
    wait_for_change(helper.round, round);
    if (!call_) return;
    find_own_cpu(helper, index);
    call_(body_, index);
    if (--working_ == 0) working_.notify_one();
  }
}

}  // namespace hcpa
