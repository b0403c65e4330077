#include "analysis/counter_tables.h"
#include "analysis/ladder_tables.h"
#include "analysis/roofs.h"
#include "common/error.h"
#include "common/units.h"
#include "hcpactl/commands.h"
#include "hcpactl/output.h"
#include "hcpactl/report_files.h"
#include "measure/bench.h"
#include "measure/ceilings.h"
#include "study/counters.h"

namespace hcpa {
namespace {

struct Profile {
  explicit Profile(CommandLine& line) : output(line) {
    line.option("--kernel", "LIST", kernels, "See hcpactl kernels");
    line.option("--size", "LIST", sizes, "Each N or MxNxK");
    line.option("--device", "D", device, "A GPU's index, or a slice such as 0:sms=56");
    line.option("--out", "DIR", folder, "Where the .ncu-rep goes");
    line.example("hcpactl profile --kernel cuda-coalesced,cuda-tiled --size 2048");
  }

  void run() const {
    std::vector<Shape> shapes;
    for (const std::string& size : split(required(sizes, "--size"), ","))
      shapes.push_back(parse_shape(size));
    const auto gpu = open_device(parse_device_spec(device));
    if (!gpu->info().is_gpu())
      throw InputError("Nsight Compute profiles only GPUs; for the CPU, use hcpactl bench");
    const std::vector<std::string> names = split(kernels, ",");
    choose_kernels(names, gpu->info(), shapes[0]);
    prepare_report_folder(folder);
    Results results = with_progress([&](const Progress& progress) {
      Results all = measure_ceilings(*gpu, 0.08, progress.part(0, 0.1));
      for (size_t index = 0; index < shapes.size(); ++index) {
        all.merge(
            bench(*gpu, choose_kernels(names, gpu->info(), shapes[index]), shapes[index],
                  {.seconds_per_kernel = 0.2, .least_rounds = 3, .transfers = Transfers::none},
                  progress.part(0.1, 0.5).nth_of(index, shapes.size())));
      }
      progress.report(0.5, "running Nsight Compute");
      count_on_gpus(all, folder, false);
      return all;
    });
    place_under_roofs(results);
    std::vector<Table> tables = measurement_tables(results);
    for (const Table& table : counter_tables(results)) tables.push_back(table);
    output.conclude(results, tables);
  }

  Output output;
  std::string kernels = "auto";
  std::string sizes;
  std::string device = "0";
  std::string folder = "hcpa-report";
};

}  // namespace

void add_profile(CommandLine& program) {
  add_command<Profile>(program, "profile",
                       "Times GPU kernels, and reads their counters with Nsight Compute");
}

}  // namespace hcpa
