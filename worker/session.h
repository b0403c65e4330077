#pragma once

#include <functional>
#include <stop_token>

#include "worker/worker.h"

namespace hcpa {

// Connects, calls `on_joined`, and computes tiles until `stop`. Throws Unreachable if the
// coordinator is lost, which is worth another try; anything else is not.
void run_session(const Worker& worker, const std::stop_token& stop,
                 const std::function<void()>& on_joined);

}  // namespace hcpa
