#pragma once

#include "common/matrix/files/octave_header.h"
#include "common/text/line_reader.h"

namespace hcpa {

// The lines that are neither comments nor empty, without a comment at their end.
class ContentLines {
 public:
  explicit ContentLines(File file) : reader(std::move(file)) {}
  std::optional<std::string_view> next();

  LineReader reader;
  OctaveHeader octave;
  int64_t comments = 0;
  int64_t empty_rows = 0;
  // A row of missing values is only delimiters. Where those are blanks, it is known by this text.
  std::string blank_row;
  int64_t last_row_of_delimiters = 0;
};

// As spreadsheets and R write a cell with no value.
bool is_missing(std::string_view cell);

}  // namespace hcpa
