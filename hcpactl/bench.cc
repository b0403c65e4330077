#include "measure/bench.h"

#include <algorithm>

#include "analysis/ladder_tables.h"
#include "analysis/roofs.h"
#include "common/error.h"
#include "common/units.h"
#include "hcpactl/commands.h"
#include "hcpactl/device_flags.h"
#include "hcpactl/output.h"
#include "measure/ceilings.h"

namespace hcpa {
namespace {

struct Bench {
  explicit Bench(CommandLine& line) : output(line), device(line) {
    line.option("--op", "OP", op, "The operation");
    line.option("--kernel", "LIST", kernels,
                "See hcpactl kernels; a peer among them gives each other one a ratio");
    line.option("--size", "LIST", sizes, "Each N or MxNxK, where A is MxK");
    line.option("--rounds", "N", rounds, "The fewest samples of each kernel");
    line.option("--seconds", "S", seconds,
                "Go on sampling until each kernel has had about this long");
    line.option("--values", "KIND", values,
                "Measure the error against FP64, on uniform, positive or spread operands");
    line.flag("--no-transfers", no_transfers,
              "On a GPU, do not also time the product from host to host");
    line.example("hcpactl bench --kernel cpu-avx2-blocked,blas --size 512,2048 --threads 1");
  }

  // The kernels by the device that they run on. `auto` goes where the named ones do.
  std::map<std::optional<int>, std::vector<std::string>> by_card() const {
    const std::vector<std::string> names = split(kernels, ",");
    const auto named =
        std::find_if(names.begin(), names.end(), [](const auto& name) { return name != "auto"; });
    std::map<std::optional<int>, std::vector<std::string>> groups;
    for (const std::string& name : names) {
      groups[device.spec_for(name == "auto" && named != names.end() ? *named : name, false).card]
          .push_back(name);
    }
    return groups;
  }

  Results measure(Device& on, const std::vector<std::string>& names,
                  const std::vector<Shape>& shapes, const Progress& progress) const {
    Effort effort{.seconds_per_kernel = parse_number(seconds, "--seconds"),
                  .least_rounds = static_cast<int>(parse_integer(rounds, "--rounds", 1, 100)),
                  .transfers = no_transfers ? Transfers::none : Transfers::all};
    if (!values.empty()) effort.values = parse_values(values);
    Results results;
    bool one_thread_too = false;
    for (size_t index = 0; index < shapes.size(); ++index) {
      const auto chosen = choose_kernels(names, on.info(), shapes[index]);
      for (const Kernel* kernel : chosen)
        one_thread_too |= on.info().threads > 1 && !kernel->threaded();
      results.merge(
          bench(on, chosen, shapes[index], effort, progress.nth_of(index, shapes.size())));
    }
    constexpr double probe_seconds = 0.08;
    results.merge(measure_ceilings(on, probe_seconds));
    if (one_thread_too)
      results.merge(measure_ceilings(*open_device({.threads = 1}), probe_seconds));
    return results;
  }

  void run() const {
    if (op != "gemm") throw InputError("unknown --op '{}'; choose gemm", op);
    std::vector<Shape> shapes;
    for (const std::string& size : split(required(sizes, "--size"), ","))
      shapes.push_back(parse_shape(size));
    std::vector<std::pair<std::unique_ptr<Device>, std::vector<std::string>>> groups;
    for (const auto& [card, names] : by_card()) {
      DeviceSpec spec = device.spec_for("auto", false);
      spec.card = card;
      groups.emplace_back(open_device(spec), names);
      for (const std::string& name : names)
        choose_kernel(name, groups.back().first->info(), shapes[0]);
    }
    Results results = with_progress([&](const Progress& progress) {
      Results all;
      for (size_t index = 0; index < groups.size(); ++index) {
        all.merge(measure(*groups[index].first, groups[index].second, shapes,
                          progress.nth_of(index, groups.size())));
      }
      return all;
    });
    place_under_roofs(results);
    output.conclude(results, measurement_tables(results));
  }

  Output output;
  DeviceFlags device;
  std::string op = "gemm";
  std::string kernels = "auto";
  std::string sizes;
  std::string rounds = "5";
  std::string seconds = "1";
  std::string values;
  bool no_transfers = false;
};

}  // namespace

void add_bench(CommandLine& program) {
  add_command<Bench>(program, "bench", "Times kernels in turns, at exactly the sizes asked for");
}

}  // namespace hcpa
