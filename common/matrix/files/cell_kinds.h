// What a cell of a matrix in text holds, or was meant to.
#pragma once

#include <optional>
#include <span>
#include <string>

namespace hcpa {

// A number, or a boolean as 0 or 1.
std::optional<double> cell_value(std::string_view cell, char decimal_mark);
// Why a cell that has no value cannot be read.
std::string fault_of_cell(std::string_view cell);

// With either decimal mark.
bool is_number(std::string_view cell);
// It was meant as a value, whether or not it can be read.
bool looks_like_a_value(std::string_view cell);
bool is_count(std::string_view cell, size_t count);
bool has_fraction(std::string_view cell);
bool is_digits(std::string_view cell);
// Whether the cells are `prefix` and a count, as in pandas' 0, 1, 2 and R's V1, V2, V3.
bool are_numbered(std::span<const std::string_view> cells, const std::string& prefix, size_t from);

}  // namespace hcpa
