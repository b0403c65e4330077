#pragma once

#include "client/client.h"

namespace hcpa {

// What `hcpactl run` measures: this machine's ladder, and then a local cluster of a fast and a
// slow worker. Nsight Compute's reports go to `folder`.
Results study_here(Depth depth, const std::string& folder, const Progress& progress);

// The same for a running cluster: each worker climbs its own ladder, one at a time.
Results study_site(Client& client, Depth depth, const std::vector<std::string>& workers,
                   const Progress& progress);

}  // namespace hcpa
