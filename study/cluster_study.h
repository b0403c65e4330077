#pragma once

#include "client/client.h"

namespace hcpa {

// Three experiments, each sized from the workers' speeds and links: generated operands, where
// stealing pays; shipped operands, where the link decides; and a worker slowed in mid-job, where
// only stealing copes.
Results study_cluster(Client& client, const std::vector<v1::WorkerInfo>& workers, Depth depth,
                      const Progress& progress);

}  // namespace hcpa
