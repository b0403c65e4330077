#include "service/log.h"

#include <spdlog/cfg/env.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <cerrno>

#include "common/text/printable.h"

namespace hcpa {

void write_log(bool warning, const std::string& line) {
  static const auto logger = [] {
    spdlog::cfg::load_env_levels();
    return spdlog::stderr_logger_mt(program_invocation_short_name);
  }();
  logger->log(warning ? spdlog::level::warn : spdlog::level::info, printable_line(line));
}

}  // namespace hcpa
