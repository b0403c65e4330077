#pragma once

#include "common/results/results.h"

namespace hcpa {

// One HTML file that needs nothing else.
std::string report_html(const Results& results);

// All the rooflines in one drawing.
std::string roofline_svg(const Results& results);

}  // namespace hcpa
