#pragma once

#include "common/mapping.h"
#include "kernels/cpu/thread_pool.h"
#include "kernels/device_info.h"

namespace hcpa {

// What a CPU kernel runs on: threads, the caches that they reach, and room for packed blocks.
class CpuContext {
 public:
  explicit CpuContext(int threads);

  int threads() const { return pool_.size(); }
  ThreadPool& pool() { return pool_; }
  const std::vector<CacheLevel>& caches() const { return caches_; }

  // At least `count` floats, valid until the next call. It is kept from product to product.
  float* workspace(int64_t count);

 private:
  ThreadPool pool_;
  std::vector<CacheLevel> caches_;
  Floats workspace_;
  int64_t workspace_count_ = 0;
};

}  // namespace hcpa
