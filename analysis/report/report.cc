#include "analysis/report/report.h"

#include <analysis/report/style_sheet.h>
#include <fmt/format.h>

#include <algorithm>

#include "analysis/counter_tables.h"
#include "analysis/job_tables.h"
#include "analysis/ladder_tables.h"
#include "analysis/losses.h"
#include "analysis/names.h"
#include "analysis/report/rooflines.h"
#include "analysis/report/timeline.h"

namespace hcpa {
namespace {

void add_table(const Element& parent, const Table& table) {
  const Element block = parent.add("div", {{"class", "table"}});
  if (!table.title.empty()) block.text("h3", table.title);
  const Element grid = block.add("table");
  const auto add_row = [&](const char* tag, const auto& text_of) {
    const Element row = grid.add("tr");
    for (size_t column = 0; column < table.columns.size(); ++column) {
      if (!table.is_blank(column))
        row.add(tag, text_of(column),
                {{"class", table.columns[column].numeric ? "number" : "words"}});
    }
    return row;
  };
  add_row("th", [&](size_t column) { return table.columns[column].title; });
  for (size_t index = 0; index < table.rows.size(); ++index) {
    const Element row = add_row("td", [&](size_t column) { return table.rows[index][column]; });
    if (table.bars.empty()) continue;
    const Table::Bar& bar = table.bars[index];
    const double from = std::clamp(bar.from, 0.0, 1.0);
    row.add("td", {{"class", "bar"}})
        .add("div", {{"class", bar.muted ? "muted" : "strong"},
                     {"style", fmt::format("margin-left:{:.1f}%;width:{:.1f}%", 100 * from,
                                           100 * (std::clamp(bar.to, from, 1.0) - from))}});
  }
  for (const std::string& remark : table.remarks) block.add("p", remark, {{"class", "remark"}});
}

void add_charts(const Element& parent, const std::vector<LogChart>& charts) {
  const Element row = parent.add("div", {{"class", "row"}});
  for (const LogChart& chart : charts) chart.draw(row.svg(LogChart::width, LogChart::height));
}

void add_ladder(const Element& body, const Results& results) {
  if (const auto charts = device_rooflines(results); !charts.empty()) {
    body.text("h2", "Rooflines");
    body.text("p",
              "No kernel can pass the roof of its arithmetic, or the slope of a memory level that "
              "its data crosses. "
              "A solid point is a kernel's largest size, and hollow ones are its smaller sizes, "
              "whose data may stay in a cache. "
              "A red ring flags a point that is above its roof.");
    add_charts(body, charts);
  }
  const Table ladder = ladder_table(results);
  if (ladder.rows.empty()) return;
  body.text("h2", "The ladder");
  body.text("p",
            "Every product was verified. The bars are logarithmic, and the grey ones are other "
            "people's libraries.");
  add_table(body, ladder);
  Table rungs{"What each rung changes", {{"kernel"}, {""}}};
  for (const KernelRecord& kernel : results.kernels) {
    if (kernel.available) rungs.rows.push_back({kernel.name, kernel.summary});
  }
  if (!rungs.rows.empty()) add_table(body, rungs);
}

void add_counters(const Element& body, const Results& results) {
  const std::vector<Table> tables = counter_tables(results);
  if (!tables.empty()) body.text("h2", "Why each GPU rung is faster");
  for (const Table& table : tables) add_table(body, table);
}

void add_cluster(const Element& body, const Results& results) {
  const std::vector<Experiment> experiments = experiments_in(results);
  if (experiments.empty()) return;
  body.text("h2", "The cluster");
  body.text("p",
            "A worker's solo speed is its kernel's rate on data that is already there. The bound "
            "is the least time that "
            "the workers' speeds and links allow. Emulated workers are held back by a limit, or "
            "are slices of one card.");
  for (const Experiment& experiment : experiments) {
    const Element section = body.add("section");
    add_table(section, comparison_table(experiment));
    for (const JobRecord* job : experiment.jobs) {
      if (job->workers.size() == 1 && experiment.jobs.size() > 1 && job->timeline.empty()) continue;
      const Element details = section.add("details");
      if (job == experiment.jobs.back() || !job->timeline.empty()) details.set({{"open", "open"}});
      details.text("summary", job_title(*job));
      const Element row = details.add("div", {{"class", "row"}});
      Table workers = worker_table(*job);
      workers.title = "Who did what";
      if (has_ledger(*job)) add_table(row, loss_waterfall(*job));
      add_table(row, workers);
      if (job->timeline.empty()) continue;
      draw_timeline(details, *job);
      if (job->schedule == "steal")
        details.add("p", "Each triangle is a steal.", {{"class", "remark"}});
    }
  }
  add_charts(body, network_rooflines(results));
}

void add_reference(const Element& body, const Results& results) {
  if (results.ceilings.empty() && results.measurements.empty()) return;
  body.text("h2", "Every figure");
  for (const Table& table : measurement_tables(results)) add_table(body, table);
  const Element row = body.add("div", {{"class", "row"}});
  for (const Table& table : ceiling_tables(results)) add_table(row, table);
  for (const Machine& machine : results.machines) {
    Table software{"Software on " + machine.name, {{"part"}, {"version"}}};
    for (const auto& [part, version] : machine.software) software.rows.push_back({part, version});
    if (!software.rows.empty()) add_table(body, software);
  }
}

}  // namespace

std::string report_html(const Results& results) {
  constexpr const char* title = "hcpa: one matrix product, on measured rooflines";
  pugi::xml_document document;
  const Element html = Element(document).add("html", {{"lang", "en"}});
  const Element head = html.add("head");
  head.add("meta", {{"charset", "utf-8"}});
  head.add("meta", {{"name", "viewport"}, {"content", "width=device-width, initial-scale=1"}});
  head.add("link", {{"rel", "icon"}, {"href", "data:,"}});
  head.text("title", title);
  head.text("style", style_sheet);
  const Element body = html.add("body");
  body.text("h1", title);
  if (const std::string failure = results.first_failure(); !failure.empty())
    body.add("p", failure, {{"class", "failure"}});
  for (const std::string& note : results.notes) body.add("p", note, {{"class", "remark"}});
  add_ladder(body, results);
  add_counters(body, results);
  add_cluster(body, results);
  add_reference(body, results);
  return "<!DOCTYPE html>\n" + to_text(document);
}

std::string roofline_svg(const Results& results) {
  std::vector<LogChart> charts = device_rooflines(results);
  for (const LogChart& chart : network_rooflines(results)) charts.push_back(chart);
  const int64_t count = std::max<int64_t>(1, std::ssize(charts));
  pugi::xml_document document;
  const Element svg = Element(document).svg(std::min<int64_t>(count, 2) * LogChart::width,
                                            ceil_div(count, 2) * LogChart::height);
  if (charts.empty())
    svg.add("text", "These results hold no ceilings or kernels to draw.",
            {{"x", 12.0}, {"y", 24.0}});
  for (size_t index = 0; index < charts.size(); ++index) {
    const size_t row = index / 2;
    charts[index].draw(
        svg.add("g", {{"transform", fmt::format("translate({} {})", index % 2 * LogChart::width,
                                                row * LogChart::height)}}));
  }
  return to_text(document);
}

}  // namespace hcpa
