#include "measure/bench.h"

#include <cmath>
#include <ctime>
#include <thread>

#include "common/clock.h"
#include "common/error.h"
#include "common/matrix/verifier.h"
#include "common/statistics.h"
#include "common/units.h"
#include "kernels/pipeline/host_product.h"
#include "measure/machine.h"

namespace hcpa {
namespace {

constexpr uint64_t seed = 1;
constexpr double shortest_sample_seconds = 0.002;
constexpr int most_rounds = 101;

struct Entrant {
  const Kernel* kernel = nullptr;
  int64_t rows = 0;
  int64_t repeats = 1;  // In one sample.
  Measurement record;
};

// A and C hold only as many rows as the widest band.
class Operands {
 public:
  Operands(Device& device, const Shape& shape) : device_(device), shape_(shape) {
    reserve(1);
    b_ = device.allocate(shape.k, shape.n);
    device.generate(RandomMatrix::b(seed), 0, 0, b_.view());
  }

  Gemm band(int64_t rows) {
    if (rows > a_.rows()) {
      a_ = c_ = {};
      reserve(rows);
      a_ = device_.allocate(rows, shape_.k);
      c_ = device_.allocate(rows, shape_.n);
      device_.generate(RandomMatrix::a(seed), 0, 0, a_.view());
    }
    return {a_.view().band(0, rows), b_.view(), c_.view().band(0, rows)};
  }

 private:
  void reserve(int64_t rows) {
    const double bytes = Shape{rows, shape_.n, shape_.k}.bytes();
    if (bytes <= device_.info().memory_bytes) return;
    throw InputError("size {} needs {}, and device {} has {}; choose a smaller size",
                     format_shape(shape_), format_bytes(shape_.bytes()), device_.info().name,
                     format_bytes(device_.info().memory_bytes));
  }

  Device& device_;
  Shape shape_;
  Matrix a_;
  Matrix b_;
  Matrix c_;
};

// Grows a band until it shows the kernel's rate, and returns the rows that fit in `seconds`.
int64_t affordable_rows(Device& device, const Kernel& kernel, Operands& operands, int64_t m,
                        double seconds) {
  // A blocked kernel needs this many rows to repay reading B; a GPU, to fill its tiles.
  const int64_t step = kernel.threaded() || device.info().is_gpu() ? 384 : 1;
  device.run(kernel, operands.band(0), 1);
  for (int64_t rows = step; rows < m; rows *= 4) {
    const double taken = device.run(kernel, operands.band(rows), 1);
    if (taken < seconds / 8) continue;
    const auto fit = static_cast<int64_t>(rows * seconds / taken);
    return 1.5 * fit >= m ? m : std::max(step, fit / step * step);
  }
  return m;
}

void choose_bands(Device& device, std::vector<Entrant>& entrants, Operands& operands, int64_t m,
                  double seconds) {
  for (Entrant& entrant : entrants) {
    if (entrant.kernel->role == Role::peer) continue;
    entrant.rows = affordable_rows(device, *entrant.kernel, operands, m, seconds);
  }
  // A peer runs the same band as our fastest kernel.
  int64_t widest = 0;
  for (const Entrant& entrant : entrants) {
    if (entrant.kernel->role != Role::peer) widest = std::max(widest, entrant.rows);
  }
  for (Entrant& entrant : entrants) {
    if (entrant.kernel->role == Role::peer && widest > 0) entrant.rows = widest;
  }
}

// OpenBLAS and OpenMP leave their threads spinning after a call, which would slow the next kernel.
void let_threads_settle() {
  for (int attempt = 0; attempt < 100; ++attempt) {
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    if (std::clock() - before < CLOCKS_PER_SEC / 1000) return;
  }
}

double run(Device& device, const Entrant& entrant, const Gemm& gemm, int64_t repeats) {
  const double seconds = device.run(*entrant.kernel, gemm, repeats) / repeats;
  if (entrant.kernel->role == Role::peer && device.info().threads > 1) let_threads_settle();
  return seconds;
}

void verify_and_warm_up(Device& device, Entrant& entrant, const Gemm& gemm,
                        const Verifier& verifier) {
  // Otherwise a kernel that wrote nothing would pass on the last one's result.
  device.generate(RandomMatrix{}, 0, 0, gemm.c);
  double seconds = run(device, entrant, gemm, 1);
  Matrix downloaded;
  if (device.info().is_gpu()) {
    downloaded = Matrix(gemm.c.rows, gemm.c.columns);
    device.download(gemm.c, downloaded.view());
  }
  const Verdict verdict = verifier.check(device.info().is_gpu() ? downloaded.view() : gemm.c);
  entrant.record.verified = verdict.passed();
  if (!verdict.passed()) entrant.record.error = verdict.describe();
  // The first run may have paid for loading code and starting threads.
  if (seconds < 0.3) seconds = run(device, entrant, gemm, 1);
  entrant.repeats = std::ceil(shortest_sample_seconds / seconds);
}

void run_rounds(Device& device, std::vector<Entrant>& entrants, Operands& operands,
                const Effort& effort, const std::string& step, const Progress& progress) {
  const auto start = Clock::now();
  const double budget = effort.seconds_per_kernel * entrants.size();
  for (int round = 0; round < most_rounds; ++round) {
    const double done = std::min(1.0 * round / effort.least_rounds, seconds_since(start) / budget);
    if (done >= 1) break;
    progress.report(done, step);
    for (size_t turn = 0; turn < entrants.size(); ++turn) {
      // Every other round runs backwards, so that no kernel always follows the same one.
      Entrant& entrant = entrants[round % 2 ? entrants.size() - 1 - turn : turn];
      if (!entrant.record.verified) continue;
      const Gemm gemm = operands.band(entrant.rows);
      // A short sample would otherwise carry the cost of the last kernel's leftovers in the caches.
      if (entrant.repeats > 1) device.run(*entrant.kernel, gemm, 1);
      entrant.record.samples.push_back(run(device, entrant, gemm, entrant.repeats));
    }
  }
}

void summarise(std::vector<Entrant>& entrants) {
  const Measurement* peer = nullptr;
  for (Entrant& entrant : entrants) {
    Measurement& record = entrant.record;
    if (!record.verified) continue;
    record.seconds = median(record.samples);
    if (record.samples.size() > 2) record.spread = spread(record.samples);
    const bool faster = peer == nullptr || record.flops_per_second() > peer->flops_per_second();
    if (entrant.kernel->role == Role::peer && faster) peer = &record;
  }
  for (Entrant& entrant : entrants) {
    Measurement& record = entrant.record;
    if (peer == nullptr || !record.verified || entrant.kernel->role == Role::peer) continue;
    std::vector<double> ratios;
    for (size_t round = 0; round < record.samples.size(); ++round) {
      ratios.push_back(record.flops / record.samples[round] / (peer->flops / peer->samples[round]));
    }
    record.peer = peer->kernel;
    record.peer_ratio = median(ratios);
  }
}

void time_with_transfers(Device& device, Entrant& entrant, const Gemm& resident,
                         const Verifier& verifier, int rounds) {
  const Shape shape = resident.shape();
  const Matrix a = device.allocate_on_host(shape.m, shape.k);
  const Matrix b = device.allocate_on_host(shape.k, shape.n);
  const Matrix c = device.allocate_on_host(shape.m, shape.n);
  device.download(resident.a, a.view());
  device.download(resident.b, b.view());
  const int64_t cache_bytes = device.free_bytes() / 4 * 3;
  std::vector<double> samples;
  for (int round = 0; round <= rounds; ++round) {
    const Gemm host{a.view(), b.view(), c.view()};
    const auto seconds = multiply_from_host(device, *entrant.kernel, host, cache_bytes);
    if (round > 0) samples.push_back(seconds.with_transfers);
  }
  const Verdict verdict = verifier.check(c.view());
  if (!verdict.passed())
    throw Error("{}, host to host: {}", entrant.kernel->name, verdict.describe());
  entrant.record.seconds_with_transfers = median(samples);
}

}  // namespace

Results bench(Device& device, const std::vector<const Kernel*>& kernels, const Shape& shape,
              const Effort& effort, const Progress& progress) {
  const DeviceInfo& info = device.info();
  const std::string step = fmt::format("size {} on {}", format_shape(shape), info.name);
  progress.report(0, step);
  Operands operands(device, shape);
  std::vector<Entrant> entrants;
  entrants.reserve(kernels.size());
  for (const Kernel* kernel : kernels) entrants.push_back({kernel, shape.m});
  if (effort.longest_run_seconds) {
    choose_bands(device, entrants, operands, shape.m, *effort.longest_run_seconds);
  }

  int64_t widest = 0;
  for (const Entrant& entrant : entrants) widest = std::max(widest, entrant.rows);
  operands.band(widest);
  const Verifier verifier({RandomMatrix::a(seed), widest, shape.k},
                          {RandomMatrix::b(seed), shape.k, shape.n}, Tolerance::generated);
  for (size_t index = 0; index < entrants.size(); ++index) {
    progress.part(0, 0.3).nth_of(index, entrants.size()).report(0, step);
    Entrant& entrant = entrants[index];
    const Gemm gemm = operands.band(entrant.rows);
    entrant.record = describe_run(*entrant.kernel, info, gemm.shape());
    entrant.record.resident_in = cache_holding(gemm.shape(), info);
    if (entrant.rows < shape.m) entrant.record.full_m = shape.m;
    verify_and_warm_up(device, entrant, gemm, verifier);
  }
  run_rounds(device, entrants, operands, effort, step, progress.part(0.3, 1));
  summarise(entrants);

  Results results = describe_device(info);
  for (Entrant& entrant : entrants) {
    const Kernel& kernel = *entrant.kernel;
    if (effort.with_transfers && info.is_gpu() && kernel.role == Role::tuned &&
        entrant.record.verified) {
      time_with_transfers(device, entrant, operands.band(entrant.rows), verifier,
                          effort.least_rounds);
    }
    if (kernel.version) results.machines[0].software[kernel.name] = kernel.version();
    results.merge({.kernels = {describe_kernel(kernel)}, .measurements = {entrant.record}});
  }
  return results;
}

}  // namespace hcpa
