#include "study/machine_study.h"

#include "kernels/device.h"
#include "measure/ceilings.h"
#include "measure/ladder.h"
#include "measure/machine.h"

namespace hcpa {
namespace {

// Calls `measure` for the CPU and each GPU, and says why there is no GPU if there is none.
Results on_every_device(const std::function<Results(Device&, const Progress&)>& measure,
                        const Progress& progress) {
  const GpuInventory gpus = list_gpus();
  const size_t count = 1 + gpus.cards.size();
  Results results = measure(*open_device({}), progress.nth_of(0, count));
  for (size_t index = 1; index < count; ++index) {
    results.merge(measure(*open_device(parse_device_spec(gpus.cards[index - 1].name)),
                          progress.nth_of(index, count)));
  }
  if (gpus.cards.empty()) {
    results.notes.push_back(
        has_nvidia_card() ? "This machine's NVIDIA card was left out: " + gpus.why_none + "."
                          : "This machine has no NVIDIA card, so the CUDA rungs were not run.");
  }
  return results;
}

}  // namespace

Results measure_machine(const Progress& progress) {
  constexpr double seconds_each = 0.3;
  return on_every_device(
      [](Device& device, const Progress& part) {
        if (device.info().threads <= 1) return measure_ceilings(device, seconds_each, part);
        Results results =
            measure_ceilings(*open_device({.threads = 1}), seconds_each, part.part(0, 0.5));
        results.merge(measure_ceilings(device, seconds_each, part.part(0.5, 1)));
        return results;
      },
      progress);
}

Results study_machine(Depth depth, const Progress& progress) {
  Results results = describe_kernels();
  results.merge(on_every_device(
      [&](Device& device, const Progress& part) { return climb_ladder(device, depth, part); },
      progress));
  return results;
}

}  // namespace hcpa
