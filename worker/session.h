#pragma once

#include <functional>
#include <stop_token>

#include "service/connection.h"
#include "worker/worker.h"

namespace hcpa {

// Joins, calls `on_joined`, and computes tiles. After `drain` it finishes the tile in hand and
// returns; `stop` ends even that. Throws whatever else ends the session.
void run_session(const Worker& worker, std::unique_ptr<WorkerLine> line,
                 const std::stop_token& drain, const std::stop_token& stop,
                 const std::function<void()>& on_joined);

}  // namespace hcpa
