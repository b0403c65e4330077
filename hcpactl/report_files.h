#pragma once

#include "common/results/results.h"

namespace hcpa {

// Makes the folder, and throws an InputError if the files could not be written there.
void prepare_report_folder(const std::string& folder);

// Writes report.html and roofline.svg.
void write_report(const Results& results, const std::string& folder);
void write_results(const Results& results, const std::string& folder);

}  // namespace hcpa
