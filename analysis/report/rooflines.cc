#include "analysis/report/rooflines.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/names.h"
#include "analysis/roofs.h"
#include "common/units.h"

namespace hcpa {
namespace {

constexpr double giga = 1e9;
constexpr size_t most_network_charts = 4;

struct Roof {
  std::string label;
  double value = 0;  // In GFLOP/s or GB/s.
  bool faint = false;
};

bool can_be_drawn(double value) { return value > 1e-12 && value < 1e15; }

// Adds the roofs, and sizes the plot to hold them and every point: nothing is clipped.
void finish(LogChart& chart, std::vector<Roof> compute, std::vector<Roof> memory) {
  for (auto* roofs : {&compute, &memory})
    std::erase_if(*roofs, [](const Roof& roof) { return !can_be_drawn(roof.value); });
  const auto highest = [](const std::vector<Roof>& roofs) {
    double most = 0;
    for (const Roof& roof : roofs) most = std::max(most, roof.value);
    return most;
  };
  std::vector<double> xs;
  std::vector<double> ys;
  for (const auto& series : chart.series) {
    for (const auto& point : series.points) {
      xs.push_back(point.x);
      ys.push_back(point.y);
    }
  }
  for (const Roof& roof : compute) ys.push_back(roof.value);
  for (const Roof& roof : memory) {
    if (compute.empty()) break;
    xs.insert(xs.end(), {highest(compute) / roof.value / 20, highest(compute) / roof.value * 6});
    ys.push_back(highest(compute) / 10);
  }
  if (xs.empty()) xs = {1};
  if (ys.empty()) ys = {1};
  chart.least = {*std::min_element(xs.begin(), xs.end()) / 2,
                 *std::min_element(ys.begin(), ys.end()) / 3};
  chart.most = {*std::max_element(xs.begin(), xs.end()) * 6,
                *std::max_element(ys.begin(), ys.end()) * 3};

  for (const Roof& roof : compute) {
    const double from = memory.empty() ? 0 : roof.value / highest(memory);
    chart.lines.push_back({roof.label,
                           {std::max(from, chart.least.x), roof.value},
                           {chart.most.x, roof.value},
                           roof.faint});
  }
  for (const Roof& roof : memory) {
    const double from = std::max(chart.least.x, chart.least.y / roof.value);
    const double to =
        std::min(chart.most.x, (compute.empty() ? chart.most.y : highest(compute)) / roof.value);
    if (from < to)
      chart.lines.push_back(
          {roof.label, {from, from * roof.value}, {to, to * roof.value}, roof.faint});
  }
}

LogChart::Series& series_named(LogChart& chart, const std::string& label) {
  const auto found = std::find_if(chart.series.begin(), chart.series.end(),
                                  [&](const auto& each) { return each.label == label; });
  return found != chart.series.end() ? *found : chart.series.emplace_back(LogChart::Series{label});
}

// Some CPUs run AVX-512 in two halves, so that it is no faster than AVX2. One line then shows both.
bool repeats_fp32(const Results& results, const Ceiling& ceiling) {
  const Ceiling* widest = find_ceiling(results, ceiling.place, "fp32");
  return ceiling.name == "fp32-avx2" && widest != nullptr && ceiling.value > 0.85 * widest->value;
}

void add_points(LogChart& chart, const Results& results, const Place& place) {
  std::vector<const Measurement*> runs;
  for (const Measurement& run : results.measurements) {
    if (run.place != place || !run.bytes.contains("dram")) continue;
    if (!can_be_drawn(run.flops / run.bytes.at("dram")) ||
        !can_be_drawn(run.flops_per_second() / giga))
      continue;
    runs.push_back(&run);
    LogChart::Series& series = series_named(chart, run.kernel);
    series.muted = is_peer(results, run.kernel);
    for (size_t index = 0; index < results.kernels.size(); ++index) {
      if (results.kernels[index].name == run.kernel) series.colour = index;
    }
  }
  std::stable_sort(runs.begin(), runs.end(), [](const auto* x, const auto* y) {
    return x->full_shape().flops() < y->full_shape().flops();
  });
  std::map<std::string, int> sources;
  for (const Measurement* run : runs) {
    ++sources[run->bytes_source];
    const double intensity = run->flops / run->bytes.at("dram");
    series_named(chart, run->kernel)
        .points.push_back(
            {intensity, run->flops_per_second() / giga,
             fmt::format("{}, size {}: {} at {} flops per byte ({})", run->kernel, size_title(*run),
                         format_flops_per_second(run->flops_per_second()), format_number(intensity),
                         run->bytes_source),
             run->roof_share > roof_noise});
  }
  if (!sources.empty())
    chart.x_title += sources.size() > 1 ? " (measured at some sizes, else modelled)"
                                        : " (" + sources.begin()->first + ")";
}

}  // namespace

std::vector<LogChart> device_rooflines(const Results& results) {
  std::vector<LogChart> charts;
  for (const Place& place : places_in(results)) {
    LogChart chart{place_title(results, place), "flops per byte of DRAM traffic", "GFLOP/s"};
    add_points(chart, results, place);
    std::vector<Roof> compute;
    std::vector<Roof> memory;
    for (const Ceiling& ceiling : results.ceilings) {
      if (ceiling.place != place || ceiling.name.ends_with("-latency") || ceiling.name == "h2d" ||
          ceiling.name == "d2h" || repeats_fp32(results, ceiling))
        continue;
      const std::string source = ceiling.source == "measured" ? "" : " (" + ceiling.source + ")";
      const bool main =
          ceiling.name == "fp32" || ceiling.name == "fp32-tensor" || ceiling.name == "dram";
      (is_compute_ceiling(ceiling.name) ? compute : memory)
          .push_back({ceiling_title(ceiling.name) + " " + ceiling_value(ceiling) + source,
                      ceiling.value / giga, !main});
    }
    if (chart.series.empty() && compute.empty()) continue;
    finish(chart, compute, memory);
    charts.push_back(chart);
  }
  return charts;
}

std::vector<LogChart> network_rooflines(const Results& results) {
  std::map<std::string, std::pair<LogChart, const WorkerShare*>> by_worker;
  for (const JobRecord& job : results.jobs) {
    if (!job.seconds || job.schedule != "steal" || !job.slowed.empty()) continue;
    for (const WorkerShare& worker : job.workers) {
      const double intensity = worker.flops / std::max(worker.bytes_in, worker.bytes_out);
      const double speed = worker.flops / *job.seconds;
      if (!worker.link || !worker.solo_flops_per_second || !can_be_drawn(intensity) ||
          !can_be_drawn(speed / giga))
        continue;
      auto& [chart, share] = by_worker[worker.name];
      share = &worker;
      chart.title =
          fmt::format("Worker {} and its link{}", worker.name, job.emulated ? " (emulated)" : "");
      series_named(chart, fmt::format("{}, {}", job.operands,
                                      job.workers.size() == 1 ? "alone" : "together"))
          .points.push_back({intensity, speed / giga,
                             fmt::format("size {}, {}: {}", format_shape(job.shape),
                                         regime_title(job), format_flops_per_second(speed)),
                             speed > roof_noise * std::min(*worker.solo_flops_per_second,
                                                           intensity * *worker.link)});
    }
  }
  std::vector<LogChart> charts;
  for (auto& [name, entry] : by_worker) {
    auto& [chart, share] = entry;
    chart.x_title = "flops per byte on the wire, in its busier direction (measured)";
    chart.y_title = "GFLOP/s";
    finish(chart,
           {{"solo speed " + format_flops_per_second(*share->solo_flops_per_second),
             *share->solo_flops_per_second / giga}},
           {{"link " + format_bytes_per_second(*share->link), *share->link / giga}});
    if (charts.size() < most_network_charts) charts.push_back(chart);
  }
  return charts;
}

}  // namespace hcpa
