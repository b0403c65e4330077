#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "common/matrix/digest.h"
#include "common/matrix/generator.h"
#include "common/matrix/matrix.h"
#include "common/results/counters.h"
#include "kernels/device_spec.h"
#include "kernels/kernel.h"

namespace hcpa {

// A microbenchmark that saturates one resource. `name` is the ceiling's.
struct Probe {
  std::string name;
  double work = 0;  // Flops, bytes or, for a latency, waits in one repeat.
  std::function<double(int64_t repeats)> run;  // Returns seconds.
};

// A CPU, a GPU or a slice of one. Every call returns when its work is done. Uploads, downloads
// and products overlap when different threads make them; products take turns.
class Device {
 public:
  virtual ~Device() = default;

  virtual const DeviceInfo& info() const = 0;
  virtual int64_t free_bytes() = 0;

  // In the device's own memory, with any contents. It must not outlive the device.
  virtual Matrix allocate(int64_t rows, int64_t columns) = 0;
  // In host memory that the device copies from and to at its full rate.
  virtual Matrix allocate_on_host(int64_t rows, int64_t columns) = 0;
  virtual void upload(ConstView host, View device) = 0;
  virtual void download(ConstView device, View host) = 0;
  virtual void generate(RandomMatrix source, int64_t first_row, int64_t first_column,
                        View device) = 0;
  // Of the values that belong at `place` in C. Only the digest leaves the device.
  virtual Digest digest(ConstView device, const Rect& place, const DigestRecipe& recipe) = 0;

  // Runs the product `repeats` times, and returns the seconds that all of them took: by the
  // monotonic clock on a CPU, between CUDA events on a GPU.
  virtual double run(const Kernel& kernel, const Gemm& gemm, int64_t repeats) = 0;
  virtual double run(const Kernel& kernel, const VectorTask& task, int64_t repeats) = 0;

  // Hands over one probe at a time, so that only one probe's buffers are alive.
  virtual void for_each_probe(const std::function<void(const Probe&)>& visit) = 0;

  // On a CPU: the FP32 peak of this many threads just now, from a probe of under a millisecond.
  virtual std::optional<double> peak_now(int /*threads*/) { return {}; }

  // What a GPU's occupancy API says of one of our kernels that has already run this product.
  virtual std::optional<Counters> occupancy(const Kernel& /*kernel*/, const Gemm& /*gemm*/) {
    return {};
  }
};

struct GpuInventory {
  std::vector<DeviceInfo> cards;  // `name` is the CUDA index.
  std::string why_none;           // The cause and the way out, when `cards` is empty.
  std::string cuda_version;
  bool can_slice = false;
};

GpuInventory list_gpus();

// Whether the PCI bus holds an NVIDIA display card, with or without a driver.
bool has_nvidia_card();

// Slices of one card that are opened together get different SMs, and run at the same time.
std::vector<std::unique_ptr<Device>> open_devices(const std::vector<DeviceSpec>& specs);
std::unique_ptr<Device> open_device(const DeviceSpec& spec);

}  // namespace hcpa
