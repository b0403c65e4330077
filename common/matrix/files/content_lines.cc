#include "common/matrix/files/content_lines.h"

#include "common/text/cells.h"

namespace hcpa {

std::optional<std::string_view> ContentLines::next() {
  while (auto line = reader.next()) {
    const std::string_view text = trimmed(*line);
    if (text.find_first_not_of(",; \t") == std::string_view::npos) {
      ++empty_rows;
      if (!text.empty() || (!line->empty() && *line == blank_row))
        last_row_of_delimiters = reader.number();
    } else if ((text[0] == '#' && !is_missing(text)) || text[0] == '%' || text.starts_with("//") ||
               text.starts_with("sep=")) {
      ++comments;
      octave.see(text.substr(1), reader);
    } else {
      return line->find('#') == std::string_view::npos ? line : line->substr(0, line->find(" # "));
    }
  }
  return {};
}

bool is_missing(std::string_view cell) {
  for (const char* mark : {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}) {
    if (cell.starts_with(mark)) return true;
  }
  return cell.empty() || cell == "NA" || cell == "N/A" || cell == "null" || cell == "None";
}

}  // namespace hcpa
