#include "coordinator/job_table.h"

#include <algorithm>

namespace hcpa {

std::pair<JobPtr, bool> JobTable::add(const v1::JobRequest& request, const JobSpec& spec) {
  const std::scoped_lock lock(mutex_);
  JobPtr& job = jobs_[request.id()];
  if (job != nullptr) return {job, false};
  job = std::make_shared<Job>(++last_number_, request, spec);
  return {job, true};
}

JobPtr JobTable::find(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = jobs_.find(id);
  return found == jobs_.end() ? nullptr : found->second;
}

JobPtr JobTable::get(const std::string& id) const {
  if (JobPtr job = find(id)) return job;
  throw InputError("the coordinator knows no '{:.80}'; hcpactl jobs lists its jobs and matrices",
                   id);
}

void JobTable::remove(const std::string& id) {
  const JobPtr job = get(id);
  if (!job->ended_at()) throw InputError("job {} has not ended; cancel it first", id);
  const std::scoped_lock lock(mutex_);
  jobs_.erase(id);
}

void JobTable::expire() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(jobs_, [&](const auto& entry) {
    const auto ended_at = entry.second->ended_at();
    if (!ended_at) return false;
    const bool crowded_out = entry.second->number <= last_number_ - 1000;
    return Clock::now() - *ended_at >
           (crowded_out ? std::chrono::minutes(1) : std::chrono::hours(24));
  });
}

std::vector<JobPtr> JobTable::all() const {
  const std::scoped_lock lock(mutex_);
  std::vector<JobPtr> jobs;
  jobs.reserve(jobs_.size());
  for (const auto& [id, job] : jobs_) jobs.push_back(job);
  std::sort(jobs.begin(), jobs.end(),
            [](const JobPtr& x, const JobPtr& y) { return x->number < y->number; });
  return jobs;
}

}  // namespace hcpa
