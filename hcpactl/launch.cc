#include "hcpactl/commands.h"
#include "hcpactl/output.h"
#include "measure/profile.h"

namespace hcpa {
namespace {

struct Launch {
  explicit Launch(CommandLine& line) : output(line) {
    line.option("ITEMS", "KERNEL@SIZE", items, "What to run, in order");
    line.option("--device", "D", device, "cpu, a GPU's index, or a slice");
    line.example("hcpactl launch cuda-tiled@2048 cuda-tensor@4096");
  }

  void run() const {
    required(items.empty() ? "" : items[0], "KERNEL@SIZE");
    launch_for_profiler(*open_device(parse_device_spec(device)), items);
    output.print({}, {});
  }

  Output output;
  std::vector<std::string> items;
  std::string device = "0";
};

}  // namespace

void add_launch(CommandLine& program) {
  add_command<Launch>(program, "launch",
                      "Runs each kernel once and does nothing else, for a profiler to watch");
}

}  // namespace hcpa
