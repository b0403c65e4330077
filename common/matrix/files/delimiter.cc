#include "common/matrix/files/delimiter.h"

#include <algorithm>
#include <tuple>

#include "common/matrix/files/cell_kinds.h"
#include "common/text/cells.h"

namespace hcpa {

char choose_delimiter(std::span<const std::string_view> lines, std::optional<char> decimal_mark) {
  double best = -1;
  char chosen = ',';
  for (const char delimiter : {';', '\t', ',', ' '}) {
    if (delimiter == ',' && decimal_mark == ',' && lines.back().find('"') == std::string::npos)
      continue;
    CellSplitter splitter(delimiter);
    double score = 0;
    for (const std::string_view line : lines) {
      const auto& all = splitter.split(line);
      const auto numbers = std::count_if(all.begin(), all.end(), looks_like_a_value);
      const auto others =
          std::count_if(all.begin(), all.end(), [](auto cell) { return !cell.empty(); }) - numbers;
      const bool labelled = others == 1 && !looks_like_a_value(all[0]);
      // Between equals, a delimiter that is there beats one that is not.
      if (numbers > 0)
        score += (others == 0 ? 1
                  : labelled  ? 0.9
                              : 0.5 * numbers / (numbers + others)) +
                 (all.size() > 1 ? 0.2 : 0);
    }
    // A tab or a semicolon between numbers is never there by chance.
    if (lines.back().find(delimiter) != std::string::npos &&
        (delimiter == ';' || delimiter == '\t'))
      score *= 1.1;
    if (score > best) std::tie(best, chosen) = std::pair(score, delimiter);
  }
  return chosen;
}

}  // namespace hcpa
