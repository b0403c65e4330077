#pragma once

#include <optional>
#include <string_view>

#include "common/text/line_reader.h"

namespace hcpa {

// The comments in which Octave's `save` says what the numbers under them mean. Only in a full real
// matrix are they the rows.
class OctaveHeader {
 public:
  // Takes each comment, without its mark. Throws an InputError at any other type, or a second one.
  void see(std::string_view comment, const LineReader& lines);

  bool found() const { return found_; }
  // Throws an InputError unless this is the shape that the comments gave.
  void check_shape(int64_t rows, int64_t columns, const std::string& path) const;

 private:
  bool found_ = false;
  std::optional<int64_t> rows_;
  std::optional<int64_t> columns_;
};

}  // namespace hcpa
