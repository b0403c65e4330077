#pragma once

#include "analysis/answers/answer.h"

namespace hcpa {

// What opens the report: each answer's finding, and one chart of the four ways to multiply.
Part findings_of(const Results& results, const std::vector<Question>& questions);

// The table behind that chart.
Table levels_table(const Results& results);

}  // namespace hcpa
