#include "client/interrupt.h"

#include <atomic>

namespace hcpa {
namespace {

// A signal handler can reach nothing but a global.
std::atomic<bool> interrupted = false;

}  // namespace

Interrupt::Interrupt() {
  struct sigaction action {};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, &before_);
}

Interrupt::~Interrupt() { sigaction(SIGINT, &before_, nullptr); }

bool Interrupt::requested() { return interrupted; }

}  // namespace hcpa
