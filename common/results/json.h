#pragma once

#include <string>

#include "common/results/results.h"

namespace hcpa {

inline constexpr int results_version = 1;

std::string results_to_json(const Results& results);

// Unknown keys are ignored. Errors quote `name` and the place in the document.
Results results_from_json(const std::string& text, const std::string& name);
Results read_results(const std::string& path);

}  // namespace hcpa
