#include <nlohmann/json.hpp>

#include "common/units.h"
#include "hcpactl/cluster_flags.h"
#include "hcpactl/commands.h"
#include "hcpactl/output.h"

namespace hcpa {
namespace {

std::string as_rate(double bytes_per_second) {
  return format_number(bytes_per_second * 8 / 1e6) + "Mbit";
}

nlohmann::ordered_json describe(const v1::WorkerList& list) {
  using Json = nlohmann::ordered_json;
  Json cluster = {{"coordinator", Json::object()}, {"workers", Json::array()}};
  if (list.coordinator_link() > 0)
    cluster["coordinator"]["link"] = as_rate(list.coordinator_link());
  for (const v1::WorkerInfo& worker : list.workers()) {
    Json entry = {{"name", worker.name()}, {"gflops", worker.flops_per_second() / 1e9}};
    if (worker.link() > 0) entry["link"] = as_rate(worker.link());
    entry.update({{"cache", std::to_string(worker.cache_bytes())},
                  {"machine", worker.machine()},
                  {"model", worker.model()},
                  {"kernel", worker.kernel()},
                  {"emulated", worker.emulated()}});
    cluster["workers"].push_back(entry);
  }
  return cluster;
}

struct Workers {
  explicit Workers(CommandLine& line) : output(line), coordinator(line) {
    line.example("hcpactl workers --coordinator 127.0.0.1:7410");
  }

  void run() const {
    const v1::WorkerList list = coordinator.connect().workers();
    if (output.json()) return fmt::print("{}\n", describe(list).dump(2));
    Table table{"",
                {{"worker"},
                 {"machine"},
                 {"device"},
                 {"kernel"},
                 {"solo speed", true},
                 {"link", true},
                 {"cache", true},
                 {""}}};
    for (const v1::WorkerInfo& worker : list.workers()) {
      table.rows.push_back({worker.name(), worker.machine(), worker.model(), worker.kernel(),
                            format_flops_per_second(worker.flops_per_second()),
                            worker.link() > 0 ? as_rate(worker.link()) : "same host",
                            format_bytes(worker.cache_bytes()),
                            worker.emulated() ? "(emulated)" : ""});
    }
    if (table.rows.empty())
      table.remarks = {"No worker is connected; start cpu-worker or gpu-worker."};
    if (list.coordinator_link() > 0)
      table.remarks.push_back("Remote workers share " + as_rate(list.coordinator_link()) + ".");
    output.print({}, {table});
  }

  Output output;
  CoordinatorFlags coordinator;
};

}  // namespace

void add_workers(CommandLine& program) {
  add_command<Workers>(program, "workers", "Lists a coordinator's workers");
}

}  // namespace hcpa
