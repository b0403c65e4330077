// The process's file descriptors, of which each connection takes one.
#pragma once

#include <vector>

namespace hcpa {

// To the hard limit.
void raise_descriptor_limit();
bool can_open_descriptors(int count);

std::vector<int> sockets_listening_on(int port);
// Whether connections wait on that socket for a whole second, with nobody accepting them all.
bool leaves_callers_waiting(int socket);

}  // namespace hcpa
