#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "kernels/device_info.h"
#include "kernels/gemm.h"
#include "kernels/traffic.h"
#include "kernels/vector/task.h"

namespace hcpa {

class CpuContext;
class GpuContext;

enum class Role {
  rung,   // Teaches one idea. On a CPU it uses one thread.
  tuned,  // `auto` may choose it.
  peer,   // Someone else's library.
};

// The floats that a vector kernel reads, writes and occupies for each element.
struct VectorTraffic {
  int read = 0;
  int written = 0;
  int occupied = 0;
  int64_t (*launches)(int64_t count) = nullptr;  // On a GPU, if it is not 1.
  bool interleaved = false;
};

// One row of table.cc or vector/table.cc. Exactly one of its four `on_` functions is set.
struct Kernel {
  std::string name;
  std::string op = "gemm";
  Role role = Role::rung;
  std::function<void(const Gemm&, CpuContext&)> on_cpu;
  std::function<void(const Gemm&, GpuContext&)> on_gpu;
  // Why it cannot run on a device of its kind; empty if it can.
  std::function<std::string(const DeviceInfo&)> obstacle;
  TrafficModel traffic;
  TrafficModel traffic_with_b_transposed;  // Where that differs.
  std::optional<double> wasted_share;      // Of the bytes that L1 delivers to a GPU's threads.
  bool takes_transposes = false;
  std::string compute_ceiling = "fp32";  // The one that its instructions can reach.
  // How many times the device's efficient edge its tiles should be, to repay its fixed costs.
  double edge_factor = 1;
  std::string summary;  // What this rung changes.
  // For a peer: its version and configuration.
  std::function<std::string()> version;
  std::function<std::string()> caveat;  // Why it is no fair peer here; empty if it is.
  bool uses_one_thread = false;
  std::function<std::vector<HostProduct>(const DeviceInfo&, const Shape&)> from_host;
  std::function<void(const VectorTask&, CpuContext&)> on_cpu_vectors;
  std::function<void(const VectorTask&, GpuContext&)> on_gpu_vectors;
  VectorTraffic vector_traffic;

  DeviceKind kind() const { return on_gpu || on_gpu_vectors ? DeviceKind::gpu : DeviceKind::cpu; }
  bool threaded() const { return role != Role::rung && !uses_one_thread; }
  std::string obstacle_on(const DeviceInfo& device) const;
};

// Every kernel of the matrix product, in the order of the ladder.
const std::vector<Kernel>& all_kernels();

// cuda-pipelined held to each of its tiles: "cuda-pipelined:64x128", and the same with ":split".
const std::vector<Kernel>& tile_variants();

// Throws an InputError that lists the valid names.
const Kernel& kernel_named(const std::string& name);

// Resolves `auto`, and throws an InputError if the kernel cannot run on the device.
const Kernel& choose_kernel(const std::string& name, const DeviceInfo& device, const Shape& shape);
// The same for each name, without repeats.
std::vector<const Kernel*> choose_kernels(const std::vector<std::string>& names,
                                          const DeviceInfo& device, const Shape& shape);

}  // namespace hcpa
