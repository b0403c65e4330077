#pragma once

#include <csignal>

namespace hcpa {

// While it lives, the first Ctrl-C is only noted, so that a job can be cancelled. A second one
// ends the program as usual.
class Interrupt {
 public:
  Interrupt();
  Interrupt(const Interrupt&) = delete;
  ~Interrupt();

  static bool requested();

 private:
  struct sigaction before_ {};
};

}  // namespace hcpa
