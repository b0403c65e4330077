// From a name to a kernel.
#include <fmt/format.h>

#include "common/error.h"
#include "kernels/cuda/plan.h"
#include "kernels/cuda/tensor/layout.h"
#include "kernels/kernel.h"

namespace hcpa {
namespace {

// Untuned, only Hopper is known to gain: a GeForce's tensor cores are not three times its FP32.
bool tensor_cores_win(const DeviceInfo& gpu, const Shape& shape) {
  const auto tuned = gpu.tuning.find("tensor");
  const double speed = tuned != gpu.tuning.end() ? tuned->second : gpu.runs_hopper_code ? 1 : 0;
  const Shape bounded{std::min(shape.m, tensor::most_panel_lines),
                      std::min(shape.n, tensor::most_panel_lines),
                      std::min(shape.k, 16 * tensor::most_panel_depth)};
  return shape.flops() > 0 &&
         tensor::estimated_cycles(bounded, gpu) < speed * plan_product(bounded, gpu).cycles;
}

const Kernel& fastest(const DeviceInfo& device, const Shape& shape) {
  if (device.is_gpu())
    return kernel_named(tensor_cores_win(device, shape) ? "cuda-tensor" : "cuda-pipelined");
  // The table climbs the ladder, so the last tuned kernel that can run is the fastest.
  return *std::find_if(all_kernels().rbegin(), all_kernels().rend(), [&](const Kernel& kernel) {
    return kernel.role == Role::tuned && kernel.obstacle_on(device).empty();
  });
}

}  // namespace

const Kernel& kernel_named(const std::string& name) {
  std::vector<std::string> names;
  for (const Kernel& kernel :
       name.starts_with("cuda-pipelined:") ? tile_variants() : all_kernels()) {
    if (kernel.name == name) return kernel;
    names.push_back(kernel.name);
  }
  throw InputError("unknown kernel '{}'; choose auto, {}", name, fmt::join(names, ", "));
}

const Kernel& choose_kernel(const std::string& name, const DeviceInfo& device, const Shape& shape) {
  if (name == "auto") return fastest(device, shape);
  const Kernel& kernel = kernel_named(name);
  if (const std::string obstacle = kernel.obstacle_on(device); !obstacle.empty()) {
    throw InputError("{} cannot run on device {}: {}", name, device.name, obstacle);
  }
  return kernel;
}

std::vector<const Kernel*> choose_kernels(const std::vector<std::string>& names,
                                          const DeviceInfo& device, const Shape& shape) {
  std::vector<const Kernel*> chosen;
  for (const std::string& name : names) {
    const Kernel* kernel = &choose_kernel(name, device, shape);
    if (std::find(chosen.begin(), chosen.end(), kernel) == chosen.end()) chosen.push_back(kernel);
  }
  return chosen;
}

}  // namespace hcpa
