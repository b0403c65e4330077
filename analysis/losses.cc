#include "analysis/losses.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "common/units.h"

namespace hcpa {
namespace {

constexpr double negligible_share = 0.03;

std::string network_remedy(const JobRecord& job) {
  double received = 0;
  for (const WorkerShare& worker : job.workers) received += worker.bytes_in;
  // Only a prediction says "resident". A measured job shows it by moving less than A and B.
  const bool resident =
      job.operands == "resident" || received < 0.99 * (job.shape.a_bytes() + job.shape.b_bytes());
  if (job.operands != "generated" && !resident) {
    return "keep the operands on the workers (put them once, or use --operands generated), or use "
           "a faster link";
  }
  if (job.operands != "generated" && received > 0) {
    return "give the workers a --cache that holds their operands, or use --operands generated or "
           "a faster link";
  }
  return job.fetched ? "check the result in place (--no-fetch), or use a faster link"
                     : "use a faster link";
}

std::string explain(const std::string& cause, const JobRecord& job) {
  if (cause == "network") return "workers waited for their links; " + network_remedy(job);
  if (cause == "imbalance") {
    return job.schedule == "steal"
               ? "some workers ran out of tiles early; a larger job spreads more evenly"
               : "the fixed split left some workers idle; use --schedule steal";
  }
  if (cause == "kernel" && !job.slowed.empty())
    return job.slowed + " was slowed on purpose, which no schedule can undo";
  static const std::map<std::string, std::string> texts = {
      {"kernel",
       "kernels ran below their solo speed; use a larger job or --cache, and see that the workers "
       "do not share cores or one card's power limit"},
      {"pcie",
       "cards waited for copies over PCIe; a larger K or --cache needs fewer bytes for each flop"},
      {"coordination",
       "workers waited for their next lease; use a larger job, or a less busy coordinator"},
      {"rework", "tiles were computed and thrown away; look for a worker that stalls or drops out"},
      {"other_jobs", "the workers were busy with other jobs; run this one alone"},
      {"absent", "a worker was dead, frozen or not yet there; see its log"},
      {"unexplained", "no worker's clock accounts for it; look for a paused process"}};
  return texts.at(cause);
}

}  // namespace

Table loss_waterfall(const JobRecord& job) {
  const double summed_speed = job.shape.flops() / *job.ideal_seconds;
  Table table{
      job.source == "predicted" ? "Where the speed would go (predicted)" : "Where the speed went",
      {{""}, {"time", true}, {"speed", true}, {"share", true}}};
  const auto add = [&](const std::string& name, const char* sign, double seconds) {
    const double share = seconds / *job.seconds;
    table.rows.push_back({name, format_seconds(seconds),
                          sign + format_flops_per_second(share * summed_speed),
                          sign + format_percent(share)});
  };
  add("summed solo speeds", "", *job.seconds);
  table.bars.push_back({0, 1});
  double left = 1;
  for (const LossCause& cause : loss_causes) {
    const double seconds = *job.losses.*cause.seconds;
    if (std::abs(seconds) < 0.001 * *job.seconds) continue;
    add(cause.name, seconds > 0 ? "−" : "+", std::abs(seconds));
    const double before = std::exchange(left, left - seconds / *job.seconds);
    table.bars.push_back({std::min(before, left), std::max(before, left), true});
  }
  add("achieved", "", *job.ideal_seconds);
  table.bars.push_back({0, *job.ideal_seconds / *job.seconds});
  table.remarks = {loss_sentence(job)};
  return table;
}

std::string loss_sentence(const JobRecord& job) {
  const LossCause* largest = &largest_loss(*job.losses);
  const double share = *job.losses.*largest->seconds / *job.seconds;
  const std::string reached = fmt::format("The job {} {} of the summed solo speeds",
                                          job.source == "predicted" ? "would reach" : "reached",
                                          format_percent(*job.ideal_seconds / *job.seconds));
  if (share < negligible_share) return reached + ", with no loss worth a remedy.";
  return fmt::format("{}. Its largest loss is {}, at {} of its time: {}.", reached, largest->name,
                     format_percent(share), explain(largest->name, job));
}

}  // namespace hcpa
