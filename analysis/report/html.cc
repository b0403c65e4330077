#include "analysis/report/html.h"

#include <analysis/report/style_sheet.h>
#include <fmt/format.h>

#include <algorithm>

#include "analysis/report/log_chart.h"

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

void add_part(Element parent, const Part& part) {
  const bool beside = part.layout == Part::Layout::beside;
  parent = part.summary.empty() ? parent.add("div", {{"class", beside ? "beside" : "part"}})
                                : parent.add("details");
  if (part.open) parent.set({{"open", "open"}});
  if (!part.summary.empty()) parent.text("summary", part.summary);
  const Element words = parent.add("div");
  if (!part.lead.empty()) words.add("p", part.lead, {{"class", "lead"}});
  for (const std::string& paragraph : part.paragraphs) words.text("p", paragraph);
  const Element charts = parent.add("div", {{"class", "charts"}});
  for (const Drawing& drawing : part.drawings) {
    const Element figure = charts.add("figure");
    if (drawing.width > LogChart::width) figure.set({{"class", "wide"}});
    const Element svg = figure.svg(drawing.width, drawing.height);
    svg.set({{"role", "img"}, {"aria-label", drawing.title}});
    drawing.draw(svg);
    if (!part.caption.empty()) figure.add("figcaption", part.caption, {{"class", "remark"}});
  }
  const Element row = (beside ? words : parent).add("div", {{"class", "row"}});
  for (const Table& table : part.tables) add_table(row, table);
}

}  // namespace

std::string to_html(const Outline& outline) {
  pugi::xml_document document;
  const Element html = Element(document).add("html", {{"lang", "en"}});
  const Element head = html.add("head");
  head.add("meta", {{"charset", "utf-8"}});
  head.add("meta", {{"name", "viewport"}, {"content", "width=device-width, initial-scale=1"}});
  head.add("link", {{"rel", "icon"}, {"href", "data:,"}});
  head.text("title", outline.title);
  head.text("style", style_sheet);
  const Element body = html.add("body");
  body.text("h1", outline.title);
  if (!outline.failure.empty()) body.add("p", outline.failure, {{"class", "failure"}});
  if (!outline.hardware.empty()) body.add("p", outline.hardware, {{"class", "remark"}});
  if (!outline.findings.paragraphs.empty())
    add_part(body.add("div", {{"class", "findings"}}), outline.findings);
  for (const std::string& warning : outline.warnings)
    body.add("p", "Warning: " + warning, {{"class", "warning"}});
  for (const std::string& note : outline.notes) body.add("p", note, {{"class", "remark"}});
  for (const Section& section : outline.sections) {
    body.text("h2", section.title);
    for (const Part& part : section.parts) add_part(body, part);
  }
  return "<!DOCTYPE html>\n" + to_text(document);
}

}  // namespace hcpa
