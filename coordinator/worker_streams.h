#pragma once

#include "coordinator/coordinator.h"
#include "service/server.h"

namespace hcpa {

// Serves workers' control and data streams.
WorkerHandlers worker_handlers(Coordinator& coordinator);

}  // namespace hcpa
