#include "scheduler/shared_pipe.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace hcpa {

void SharedPipe::carry(double bytes, double at_most_per_second, std::function<void()> then) {
  if (std::isinf(rate_) || bytes <= 0)
    return agenda_.after(bytes / at_most_per_second, std::move(then));
  catch_up();
  const auto faster = std::find_if(flows_.begin(), flows_.end(), [&](const Flow& flow) {
    return flow.most_rate > at_most_per_second;
  });
  flows_.insert(faster, {bytes, at_most_per_second, std::move(then)});
  divide();
}

void SharedPipe::catch_up() {
  const double seconds = agenda_.now() - std::exchange(caught_up_at_, agenda_.now());
  for (Flow& flow : flows_) flow.bytes_left = std::max(0.0, flow.bytes_left - flow.rate * seconds);
}

void SharedPipe::divide() {
  ++division_;
  if (flows_.empty()) return;
  double spare = rate_;
  first_to_end_ = 0;
  const auto seconds_left = [&](size_t index) {
    return flows_[index].bytes_left / flows_[index].rate;
  };
  for (size_t index = 0; index < flows_.size(); ++index) {
    spare -= flows_[index].rate =
        std::min(flows_[index].most_rate, spare / (flows_.size() - index));
    if (seconds_left(index) < seconds_left(first_to_end_)) first_to_end_ = index;
  }
  agenda_.after(seconds_left(first_to_end_), [this, division = division_] {
    if (division != division_) return;
    catch_up();
    const auto then = std::move(flows_[first_to_end_].then);
    flows_.erase(flows_.begin() + first_to_end_);
    divide();
    then();
  });
}

}  // namespace hcpa
