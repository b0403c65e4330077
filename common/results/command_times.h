#pragma once

#include <optional>

namespace hcpa {

// Where the time of a whole `hcpactl submit` went. Each step has a clock of its own, and is empty
// if it did not take place or was not timed.
struct CommandTimes {
  double seconds = 0;
  std::optional<double> reading;
  std::optional<double> connecting;
  std::optional<double> upload;
  std::optional<double> queue;
  std::optional<double> preparation;
  std::optional<double> job;
  std::optional<double> verification;
  std::optional<double> disk;
  std::optional<double> download;
  std::optional<double> writing;

  double unexplained() const;
};

struct CommandStep {
  const char* name;
  std::optional<double> CommandTimes::*seconds;
  const char* meaning;
};
inline constexpr CommandStep command_steps[] = {
    {"reading", &CommandTimes::reading, "reading the files of A and B"},
    {"connecting", &CommandTimes::connecting,
     "reaching the coordinator, or starting and stopping a local cluster"},
    {"upload", &CommandTimes::upload, "sending A and B to the coordinator"},
    {"queue", &CommandTimes::queue, "waiting for its turn, or for a worker"},
    {"preparation", &CommandTimes::preparation,
     "making random operands, room for C and the check's probe"},
    {"job", &CommandTimes::job, "multiplying"},
    {"verification", &CommandTimes::verification, "checking C"},
    {"disk", &CommandTimes::disk, "waiting for the disk of the coordinator's --state-dir"},
    {"download", &CommandTimes::download, "fetching C"},
    {"writing", &CommandTimes::writing, "writing the file of C"}};

inline double CommandTimes::unexplained() const {
  double rest = seconds;
  for (const CommandStep& step : command_steps) rest -= (this->*step.seconds).value_or(0);
  return rest;
}

}  // namespace hcpa
