#pragma once

#include "analysis/report/element.h"
#include "common/results/results.h"

namespace hcpa {

// Draws what each worker was doing through a traced job, with its steals marked.
void draw_timeline(const Element& parent, const JobRecord& job);

}  // namespace hcpa
