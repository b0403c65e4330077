#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/results/results.h"

namespace hcpa {

enum class DeviceKind { cpu, gpu };

struct CacheLevel {
  std::string name;       // "l1", "l2" or "l3".
  int64_t bytes = 0;      // Of one instance.
  int64_t instances = 1;  // How many of them the device's threads or SMs reach.
};

struct DeviceInfo {
  DeviceKind kind = DeviceKind::cpu;
  std::string name;  // "cpu", "0" or "0:sms=56".
  std::string model;
  int threads = 0;             // On a CPU.
  int cores = 0;               // On a CPU: the cores that this process may use.
  int sms = 0;                 // On a GPU.
  int compute_capability = 0;  // On a GPU: 89 for sm_89.
  int64_t memory_bytes = 0;
  std::vector<CacheLevel> caches;  // From the nearest outwards.
  bool emulated = false;           // A slice stands in for a smaller card.

  bool is_gpu() const { return kind == DeviceKind::gpu; }
};

}  // namespace hcpa
