#include "coordinator/fatal_faults.h"

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <exception>
#include <string_view>

namespace hcpa {
namespace {

// It allocates nothing, and is safe in a signal handler.
[[noreturn]] void exit_with(std::string_view cause) {
  for (const std::string_view part :
       {std::string_view("hcpa-coordinator: it cannot go on: "), cause, std::string_view("\n")}) {
    if (write(STDERR_FILENO, part.data(), part.size()) < 0) break;
  }
  _exit(1);
}

}  // namespace

void exit_plainly_on_fatal_faults() {
  std::signal(SIGBUS,
              [](int) { exit_with("a file in --state-dir was cut short, or cannot be read"); });
  std::set_terminate([] {
    try {
      if (const std::exception_ptr thrown = std::current_exception())
        std::rethrow_exception(thrown);
    } catch (const std::bad_alloc&) {
      exit_with("it has no memory left");
    } catch (const std::exception& error) {
      exit_with(error.what());
    }
    std::abort();
  });
}

}  // namespace hcpa
