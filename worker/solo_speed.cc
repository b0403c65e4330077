#include "worker/solo_speed.h"

#include <cmath>

#include "common/clock.h"
#include "common/statistics.h"
#include "kernels/kernel.h"

namespace hcpa {
namespace {

constexpr double long_enough_seconds = 0.02;
constexpr double sampling_seconds = 0.25;

}  // namespace

double measure_solo_speed(const Worker& worker) {
  Device& device = *worker.device;
  const auto largest =
      std::min<int64_t>(2 * device.info().efficient_edge(), std::sqrt(worker.cache_bytes / 12));
  // The size grows, since a plain rung would need minutes for the one that suits a tuned kernel.
  for (int64_t n = std::min<int64_t>(256, largest);; n = std::min(2 * n, largest / 256 * 256)) {
    const Matrix a = device.allocate(n, n);
    const Matrix b = device.allocate(n, n);
    const Matrix c = device.allocate(n, n);
    device.generate(RandomMatrix::a(1), 0, 0, a.view());
    device.generate(RandomMatrix::b(1), 0, 0, b.view());
    const Gemm gemm{a.view(), b.view(), c.view()};
    const Kernel& kernel = choose_kernel(worker.kernel, device.info(), gemm.shape());
    device.run(kernel, gemm, 1);
    std::vector<double> seconds = {device.run(kernel, gemm, 1)};
    const double flops = gemm.shape().flops();
    if (worker.flops_limit > 0 && flops / seconds[0] >= worker.flops_limit)
      return worker.flops_limit;
    if (seconds[0] < long_enough_seconds && n + 256 <= largest) continue;

    for (const auto start = Clock::now(); seconds_since(start) < sampling_seconds;) {
      seconds.push_back(device.run(kernel, gemm, 1));
    }
    // The faster samples, because other daemons are often starting at the same moment.
    const double speed = flops / quantile(seconds, 0.25);
    return worker.flops_limit > 0 ? std::min(speed, worker.flops_limit) : speed;
  }
}

}  // namespace hcpa
