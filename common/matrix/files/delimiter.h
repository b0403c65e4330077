#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace hcpa {

// The one under which most cells of these lines are numbers, or a row's label.
char choose_delimiter(std::span<const std::string_view> lines, std::optional<char> decimal_mark);

}  // namespace hcpa
