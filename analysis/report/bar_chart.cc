#include "analysis/report/bar_chart.h"

#include <algorithm>

#include "analysis/report/label_placer.h"

namespace hcpa {
namespace {

constexpr double width = 680;
constexpr double left = 190;
constexpr double right = width - 190;
constexpr double top = 38;
constexpr double row_height = 30;

}  // namespace

Drawing bar_chart(const Table& table, size_t value_column) {
  const auto draw = [=](const Element& svg) {
    svg.add("text", shortened(table.title, (width - 24) / 1.3),
            {{"x", 12.0}, {"y", 22.0}, {"font-size", 14.0}, {"font-weight", "bold"}});
    for (size_t index = 0; index < table.bars.size(); ++index) {
      const Table::Bar& bar = table.bars[index];
      const double y = top + row_height * index;
      const double from = left + (right - left) * std::clamp(bar.from, 0.0, 1.0);
      const double to = std::max(from + 1, left + (right - left) * std::min(bar.to, 1.0));
      svg.add("text", shortened(table.rows[index][0], left - 12),
              {{"x", left - 8}, {"y", y + 15}, {"text-anchor", "end"}});
      svg.add("rect", {{"x", from},
                       {"y", y},
                       {"width", to - from},
                       {"height", row_height - 8},
                       {"fill", bar.muted ? "#9aa5b1" : "#0072b2"}});
      svg.add("text", shortened(table.rows[index][value_column], width - right - 8),
              {{"x", to + 6}, {"y", y + 15}});
    }
  };
  return {table.title, width, top + row_height * table.bars.size() + 4, draw};
}

}  // namespace hcpa
