#pragma once

namespace hcpa {

// A matrix's file that is cut short while it is mapped, and an exception on the event loop, leave
// nothing to go on with. After this call they end the process with a message and status 1, for its
// supervisor to restart it.
void exit_plainly_on_fatal_faults();

}  // namespace hcpa
