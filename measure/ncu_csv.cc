#include "measure/ncu_csv.h"

#include <csv.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "common/error.h"

namespace hcpa {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr const char* duration = "gpu__time_duration.sum";
constexpr const char* throughput =
    "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed";
constexpr const char* achieved = "sm__warps_active.avg.pct_of_peak_sustained_active";
constexpr const char* theoretical = "sm__maximum_warps_per_active_cycle_pct";
constexpr const char* sectors = "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum";
constexpr const char* requests = "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum";
constexpr const char* conflicts = "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum";
constexpr std::string_view stall_prefix = "smsp__average_warps_issue_stalled_";
constexpr std::string_view stall_suffix = "_per_issue_active.ratio";
constexpr size_t stalls_kept = 3;

struct LevelMetric {
  const char* level;
  const char* metric;
  double bytes_each;
};
// Shared memory is counted in passes, each of which takes a cycle and could have moved 128 bytes.
constexpr LevelMetric level_metrics[] = {
    {"dram", "dram__bytes.sum", 1},
    {"l2", "lts__t_bytes.sum", 1},
    {"l1", "l1tex__t_bytes.sum", 1},
    {"shared", "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum", 128}};
// Each is how many blocks that resource would allow. The first of equals is named.
constexpr std::pair<const char*, const char*> limit_metrics[] = {
    {"warps", "launch__occupancy_limit_warps"},
    {"registers", "launch__occupancy_limit_registers"},
    {"shared memory", "launch__occupancy_limit_shared_mem"},
    {"blocks", "launch__occupancy_limit_blocks"}};

Rows parse_csv(std::string_view text) {
  Rows rows(1);
  const auto on_field = [](void* field, size_t size, void* to) {
    static_cast<Rows*>(to)->back().emplace_back(static_cast<char*>(field), size);
  };
  const auto on_row = [](int, void* to) { static_cast<Rows*>(to)->emplace_back(); };
  csv_parser parser{};
  csv_init(&parser, 0);
  csv_parse(&parser, text.data(), text.size(), on_field, on_row, &rows);
  csv_fini(&parser, on_field, on_row, &rows);
  csv_free(&parser);
  return rows;
}

std::optional<double> metric(const Launch& launch, const char* name, double scale = 1) {
  const auto found = launch.metrics.find(name);
  if (found == launch.metrics.end()) return {};
  return scale * found->second;
}

std::map<std::string, double> top_stalls(const Launch& launch) {
  std::vector<std::pair<double, std::string>> stalls;
  double total = 0;
  for (const auto& [name, value] : launch.metrics) {
    if (!name.starts_with(stall_prefix) || !name.ends_with(stall_suffix)) continue;
    const std::string reason =
        name.substr(stall_prefix.size(), name.size() - stall_prefix.size() - stall_suffix.size());
    total += value;
    if (reason != "selected" && value > 0) stalls.emplace_back(value, reason);
  }
  std::sort(stalls.rbegin(), stalls.rend());
  stalls.resize(std::min(stalls.size(), stalls_kept));
  std::map<std::string, double> shares;
  for (const auto& [value, reason] : stalls) shares[reason] = value / total;
  return shares;
}

Counters counters_of(const Launch& launch) {
  Counters counters{.memory_throughput = metric(launch, throughput, 0.01),
                    .achieved_occupancy = metric(launch, achieved, 0.01),
                    .theoretical_occupancy = metric(launch, theoretical, 0.01),
                    .bank_conflicts = metric(launch, conflicts),
                    .stalls = top_stalls(launch)};
  if (metric(launch, requests) > 0)
    counters.sectors_per_request = metric(launch, sectors, 1 / *metric(launch, requests));
  std::optional<double> fewest;
  for (const auto& [limit, name] : limit_metrics) {
    const auto blocks = metric(launch, name);
    if (!blocks || (fewest && blocks >= fewest)) continue;
    fewest = blocks;
    counters.occupancy_limit = limit;
  }
  return counters;
}

}  // namespace

std::string wanted_metrics() {
  std::string list = fmt::format("regex:{}.*{}", stall_prefix, stall_suffix);
  for (const char* name :
       {duration, throughput, achieved, theoretical, sectors, requests, conflicts})
    list += fmt::format(",{}", name);
  for (const LevelMetric& level : level_metrics) list += fmt::format(",{}", level.metric);
  for (const auto& [limit, name] : limit_metrics) list += fmt::format(",{}", name);
  return list;
}

std::vector<Launch> read_launches(const std::string& csv) {
  const size_t start = csv.find("\"ID\",");
  if (start == std::string::npos) throw Error("Nsight Compute's output holds no table of launches");
  const Rows rows = parse_csv(std::string_view(csv).substr(start));
  const std::vector<std::string>& names = rows[0];
  std::vector<Launch> launches;
  // The second row holds the units.
  for (size_t row = 2; row < rows.size(); ++row) {
    if (rows[row].size() != names.size()) continue;
    Launch& launch = launches.emplace_back();
    for (size_t column = 0; column < names.size(); ++column) {
      std::string cell = rows[row][column];
      if (names[column] == "Kernel Name") launch.kernel = cell;
      std::erase(cell, ',');
      double value = 0;
      const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
      if (error == std::errc() && end == cell.data() + cell.size())
        launch.metrics[names[column]] = value;
    }
  }
  return launches;
}

void add_counters(const std::vector<Launch>& launches, Measurement& run) {
  ByLevel bytes;
  for (const Launch& launch : launches) {
    for (const LevelMetric& level : level_metrics) {
      if (const auto value = metric(launch, level.metric, level.bytes_each); value > 0)
        bytes[level.level] += *value;
    }
  }
  if (!bytes.contains("dram"))
    throw Error("Nsight Compute counted no DRAM traffic for {}", run.kernel);
  run.modelled_bytes = std::exchange(run.bytes, bytes);
  run.bytes_source = "measured";
  run.counters = counters_of(*std::max_element(
      launches.begin(), launches.end(),
      [](const Launch& x, const Launch& y) { return metric(x, duration) < metric(y, duration); }));
}

}  // namespace hcpa
