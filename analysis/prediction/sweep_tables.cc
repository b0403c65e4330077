#include "analysis/prediction/sweep_tables.h"

#include <fmt/format.h>

#include "analysis/prediction/sweep.h"
#include "common/units.h"

namespace hcpa {
namespace {

constexpr size_t most_subsets_shown = 16;

std::string names_of(const SweepPoint& point) {
  return fmt::format("{}", fmt::join(point.workers, ", "));
}

std::string verdict_on(const Results& results, const Payoff& payoff) {
  const std::vector<SweepPoint> sizes = swept(results, "size");
  const std::vector<SweepPoint> links = swept(results, "link");
  std::string text =
      fmt::format("Predicted: adding {} makes the job {:.2f}× as fast{}.", payoff.worker,
                  payoff.speed_up, payoff.speed_up < worthwhile_gain ? ", which does not pay" : "");
  if (sizes.empty()) return text;
  text += payoff.from_size ? fmt::format(" On these links it pays from size {}", *payoff.from_size)
                           : fmt::format(" On these links it does not pay even at size {}",
                                         format_shape(sizes.back().shape));
  if (links.empty()) return text + ".";
  return text + (payoff.from_link ? fmt::format(". At the given size it pays from {}.",
                                                format_link_rate(*payoff.from_link))
                                  : fmt::format(". At the given size it does not pay even with {}.",
                                                format_link_rate(links.back().link.value_or(0))));
}

// A row for each size or link, and a column for each added worker.
Table growth_table(const Results& results, const std::string& varies) {
  Table table{fmt::format("Predicted time by {}", varies), {{varies, true}}};
  double before = 0;
  for (const SweepPoint& point : swept(results, varies)) {
    const bool first = point.workers.size() == 1 || table.rows.empty();
    if (first)
      table.rows.push_back(
          {point.link ? format_link_rate(*point.link) : format_shape(point.shape)});
    if (table.rows.size() == 1) table.columns.push_back({growth_title(point), true});
    table.rows.back().push_back(format_seconds(point.seconds) +
                                (first ? "" : fmt::format(" ({:.2f}×)", before / point.seconds)));
    before = point.seconds;
  }
  for (auto& row : table.rows) row.resize(table.columns.size());
  return table;
}

Table subset_table(const std::string& title, std::vector<SweepPoint> points) {
  Table table{title, {{"workers"}, {"time", true}, {"speed", true}, {"price", true}}};
  if (points.size() > most_subsets_shown) {
    table.remarks = {fmt::format("These are the first {} of {}; --json has all.",
                                 most_subsets_shown, points.size())};
    points.resize(most_subsets_shown);
  }
  for (const SweepPoint& point : points) {
    table.rows.push_back({names_of(point), format_seconds(point.seconds),
                          format_flops_per_second(point.shape.flops() / point.seconds),
                          point.price ? fmt::format("{:.10g}", *point.price) : ""});
  }
  return table;
}

std::vector<SweepPoint> fastest_first(const Results& results) {
  std::vector<SweepPoint> points = swept(results, "workers");
  std::stable_sort(points.begin(), points.end(),
                   [](const auto& x, const auto& y) { return x.seconds < y.seconds; });
  return points;
}

}  // namespace

std::vector<SweepPoint> swept(const Results& results, const std::string& varies) {
  std::vector<SweepPoint> points = results.sweep;
  std::erase_if(points, [&](const SweepPoint& point) { return point.varies != varies; });
  return points;
}

std::string growth_title(const SweepPoint& point) {
  return fmt::format("{}{}", point.workers.size() > 1 ? "+ " : "", point.workers.back());
}

std::vector<SweepPoint> cost_front(const Results& results) {
  std::vector<SweepPoint> points = fastest_first(results);
  std::stable_sort(points.begin(), points.end(),
                   [](const auto& x, const auto& y) { return x.price < y.price; });
  std::vector<SweepPoint> front;
  for (const SweepPoint& point : points) {
    // Less than 1% is within the scheduler's own chance.
    if (point.price && (front.empty() || point.seconds < 0.99 * front.back().seconds))
      front.push_back(point);
  }
  return front;
}

std::vector<std::string> sweep_sentences(const Results& results) {
  std::vector<std::string> sentences;
  sentences.reserve(results.payoffs.size() + 1);
  for (const Payoff& payoff : results.payoffs) sentences.push_back(verdict_on(results, payoff));
  const std::vector<SweepPoint> points = fastest_first(results);
  if (points.size() < 2) return sentences;
  const SweepPoint* fewest = points.data();
  for (const SweepPoint& point : points) {
    if (point.seconds < worthwhile_gain * points[0].seconds &&
        point.workers.size() < fewest->workers.size())
      fewest = &point;
  }
  sentences.push_back(
      fewest->workers.size() > results.payoffs.size()
          ? "Every worker helps."
          : fmt::format("More workers stop helping at {} ({}): no other set is 5% faster.",
                        fewest->workers.size(), names_of(*fewest)));
  return sentences;
}

std::vector<Table> sweep_tables(const Results& results) {
  return {growth_table(results, "size"), growth_table(results, "link"),
          subset_table("Predicted time by workers", fastest_first(results)),
          subset_table("The fastest for each price, predicted", cost_front(results))};
}

}  // namespace hcpa
