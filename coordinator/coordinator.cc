#include "coordinator/coordinator.h"

#include "coordinator/copy_timer.h"
#include "service/log.h"

namespace hcpa {

Coordinator::Coordinator(const CoordinatorSettings& settings, Metrics& metrics)
    : state(settings.state_folder),
      journal(state),
      store(state, settings.quota_bytes),
      jobs(journal),
      roster(settings.link),
      cluster(store, jobs, journal, roster, metrics) {
  cluster.set_copy_rate(CopyTimer::guessed_rate());
  std::vector<WorkPtr> unfinished;
  for (SavedJob& saved : journal.load()) {
    if (saved.results) {
      jobs.restore(saved, store.reopen(saved.c_file, saved.shape.m, saved.shape.n));
      continue;
    }
    const JobPtr job = jobs.restore(saved, {});
    try {
      const WorkPtr work = hold_operands(saved.request, store);
      work->job = job;
      restore_progress(*work, std::move(saved), store);
      if (work->tiles.empty()) journal.forget_tiles(job->request.id());
      unfinished.push_back(work);
    } catch (const InputError& error) {
      job->fail(fmt::format("it cannot be resumed: {}", error.what()));
    }
  }
  state.begin_service();
  // Only now, when every job holds its operands, may one of them make room for itself.
  for (const WorkPtr& work : unfinished) cluster.submit(work);
  cluster.start();
  if (!unfinished.empty()) log_info("resuming {} jobs", unfinished.size());
}

}  // namespace hcpa
