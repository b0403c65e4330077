#include "coordinator/backlog.h"

#include "coordinator/admission.h"

namespace hcpa {
namespace {

constexpr size_t most_at_once = 64;

}  // namespace

bool Backlog::has_a_place_for(const Job& job) const {
  if (taken_.empty()) return true;
  double bytes = working_bytes(job.spec);
  for (const JobPtr& other : taken_) bytes += working_bytes(other->spec);
  return !short_of_room_ && taken_.size() < most_at_once && bytes <= working_room_bytes_;
}

WorkPtr Backlog::take() {
  // One that was cancelled must let go of its operands.
  std::erase_if(waiting_, [](const WorkPtr& work) { return work->job->has_ended(); });
  std::erase_if(taken_, [](const JobPtr& job) { return job->has_ended(); });
  short_of_room_ &= !waiting_.empty();
  if (on_trial_ && (on_trial_->has_ended() || seconds_since(trial_began_at_) > seconds_on_trial))
    on_trial_ = nullptr;
  const auto first = std::ranges::find_if(waiting_, [&](const WorkPtr& work) {
    return !on_trial_ || work->strikes < suspect_from_strikes;
  });
  if (first == waiting_.end() || !has_a_place_for(*(*first)->job)) return nullptr;
  WorkPtr next = std::move(*first);
  waiting_.erase(first);
  taken_.push_back(next->job);
  if (short_of_room_) taken_alone_ = next->job->number;
  if (next->strikes >= suspect_from_strikes) {
    on_trial_ = next->job;
    trial_began_at_ = Clock::now();
  }
  return next;
}

bool Backlog::put_back(WorkPtr work) {
  std::erase(taken_, work->job);
  if (on_trial_ == work->job) on_trial_ = nullptr;
  if (work->job->number == taken_alone_) return false;
  short_of_room_ = true;
  waiting_.push_front(std::move(work));
  return true;
}

}  // namespace hcpa
