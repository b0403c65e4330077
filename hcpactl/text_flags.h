#pragma once

#include "common/matrix/files/text_layout.h"
#include "service/command_line.h"

namespace hcpa {

// The flags that settle how a CSV or text file is read. Each takes one value, or one for A and one
// for B.
class TextFlags {
 public:
  explicit TextFlags(CommandLine& line);

  TextOptions for_file(size_t index) const;

 private:
  std::string header_;
  std::string row_labels_;
  std::string decimal_;
  std::string empty_rows_;
};

}  // namespace hcpa
