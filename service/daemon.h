#pragma once

#include <map>

#include "service/command_line.h"
#include "service/metrics.h"

namespace hcpa {

// What the three daemons have in common. Make it first in `main`, before any thread starts.
class Daemon {
 public:
  Daemon(const std::string& program, const std::string& summary, int metrics_port);

  CommandLine& command_line() { return command_line_; }
  Metrics& metrics() { return metrics_; }
  bool insecure() const { return insecure_; }

  // Starts /metrics, and prints the daemon's addresses as one JSON line.
  void announce(std::map<std::string, std::string> addresses);
  // Returns on SIGINT, SIGTERM or `request_stop`.
  static void wait_for_stop();
  static void request_stop();

 private:
  std::string program_;
  CommandLine command_line_;
  Metrics metrics_;
  const Address default_metrics_;
  std::string metrics_address_;
  bool insecure_ = false;
};

}  // namespace hcpa
