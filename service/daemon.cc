#include "service/daemon.h"

#include <nlohmann/json.hpp>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include <csignal>

#include "service/descriptors.h"
#include "service/log.h"
#include "service/wire.h"

namespace hcpa {
namespace {

sigset_t stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  return signals;
}

}  // namespace

Daemon::Daemon(const std::string& program, const std::string& summary, int metrics_port)
    : program_(program),
      command_line_(program, summary),
      credentials_(command_line_),
      metrics_(program),
      default_metrics_{"127.0.0.1", metrics_port},
      metrics_address_(default_metrics_.text()) {
  // Every later thread inherits the mask, so only `wait_for_stop` sees these.
  const sigset_t signals = stop_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  raise_descriptor_limit();
  prepare_for_grpc();
  command_line_.option("--metrics", "ADDR", metrics_address_, "Where to serve /metrics, or off");
}

void Daemon::announce(std::map<std::string, std::string> addresses) {
  if (metrics_address_ != "off") {
    const Address address = parse_address(metrics_address_, default_metrics_.port);
    try {
      addresses["metrics"] = metrics_.serve(address).text();
    } catch (const Error&) {
      // A second worker on one host should start with no flags.
      if (command_line_.given("--metrics") || address.port != default_metrics_.port) throw;
      addresses["metrics"] = metrics_.serve({address.host, 0}).text();
      log_warning("{} is taken, so metrics are on {}", address.text(), addresses["metrics"]);
    }
  }
  addresses["program"] = program_;
  fmt::print("{}\n", nlohmann::json(addresses).dump());
  std::fflush(stdout);
  sd_notify(0, "READY=1");
}

void Daemon::serve(const std::function<bool()>& is_healthy) {
  uint64_t microseconds = 0;
  const bool watched = sd_watchdog_enabled(0, &microseconds) > 0;
  while (!wait_for_stop(watched ? std::min(1.0, microseconds / 4e6) : 1)) {
    if (is_healthy() && watched) sd_notify(0, "WATCHDOG=1");
  }
  sd_notify(0, "STOPPING=1");
}

bool Daemon::wait_for_stop(double seconds) {
  const sigset_t signals = stop_signals();
  const auto nanoseconds = static_cast<int64_t>(seconds * 1e9);
  const timespec timeout{nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
  return sigtimedwait(&signals, nullptr, &timeout) > 0;
}

void Daemon::request_stop() { kill(getpid(), SIGTERM); }

}  // namespace hcpa
