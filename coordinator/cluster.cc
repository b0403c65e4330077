#include "coordinator/cluster.h"

#include <asio/io_context.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>
#include <asio/thread_pool.hpp>

#include <thread>

#include "coordinator/cluster_metrics.h"
#include "coordinator/lease_message.h"
#include "scheduler/scheduler.h"
#include "service/log.h"

namespace hcpa {
namespace {

// One large job's verification must not hold up a small job's.
constexpr int pool_threads = 4;

}  // namespace

class Cluster::Loop {
 public:
  Loop(MatrixStore& store, JobTable& jobs, Metrics& metrics)
      : store_(store), jobs_(jobs), metrics_(metrics) {
    tidy();
    thread_ = std::jthread([this] { context_.run(); });
  }

  ~Loop() {
    context_.stop();
    thread_.join();
    pool_.stop();
    pool_.join();
  }

  // Runs `event(seconds)` on the loop, and then obeys the commands that it caused.
  void post(std::function<void(double)> event) {
    asio::post(context_, [this, event = std::move(event)] { handle(event); });
  }

  void join(const SessionPtr& session, double shared_link, double now) {
    sessions_[session->id] = session;
    metrics_.worker_joined(session->spec);
    scheduler.set_shared_link(shared_link);
    scheduler.join(session->id, session->spec, now);
  }

  void leave(const SessionPtr& session, double now) {
    if (sessions_.erase(session->id) == 0) return;
    session->withdraw_all();
    metrics_.worker_left(session->name);
    scheduler.leave(session->id, seconds_between(epoch_, session->last_heard()), now);
  }

  void submit(const JobPtr& job) {
    const auto work = std::make_shared<Work>(Work{job});
    off_the_loop(job, [this, work] {
      prepare(*work, store_);
      if (work->job->spec.shape.flops() == 0) {
        work->job->succeed(0, work->c, {});
      } else {
        post([this, work](double now) { start(work, now); });
      }
    });
  }

  void cancel(const JobPtr& job, double now) {
    if (work_.erase(job->number) > 0) job->set_account(scheduler.cancel(job->number, now));
  }

  Scheduler scheduler;
  std::atomic<bool> idle = true;

 private:
  void handle(const std::function<void(double)>& event) {
    now_ = Clock::now();
    event(seconds_between(epoch_, now_));
    for (const Command& command : scheduler.take_commands()) {
      std::visit([this](const auto& each) { obey(each); }, command);
    }
    idle = !scheduler.has_jobs();
    if (!idle && !ticking_) tick();
  }

  void off_the_loop(const JobPtr& job, std::function<void()> task) {
    asio::post(pool_, [job, task = std::move(task)] {
      try {
        if (!job->ended_at()) task();
      } catch (const std::exception& error) {
        job->fail(error.what());
      }
    });
  }

  void start(const WorkPtr& work, double now) {
    if (work->job->ended_at()) return;
    work_[work->job->number] = work;
    scheduler.submit(work->job->number, work->job->spec, now);
  }

  void tick() {
    ticking_ = true;
    ticker_.expires_after(to_duration(Scheduler::tick_seconds));
    ticker_.async_wait([this](std::error_code) {
      ticking_ = false;
      handle([this](double now) { scheduler.tick(now); });
      for (const auto& [number, work] : work_) {
        work->job->set_step(scheduler.is_stranded(number) ? "waiting for a worker to connect"
                                                          : "multiplying");
      }
    });
  }

  void tidy() {
    asio::post(pool_, [this] {
      jobs_.expire();
      store_.expire();
      metrics_.observe(jobs_.all(), store_.bytes());
    });
    tidier_.expires_after(std::chrono::seconds(1));
    tidier_.async_wait([this](std::error_code) { tidy(); });
  }

  void obey(const Started& started) {
    Work& work = *work_.at(started.job);
    work.started_at = now_;
    work.job->start(now_);
  }

  void obey(const Grant& grant) {
    Session& session = *sessions_.at(grant.worker);
    const WorkPtr& work = work_.at(grant.job);
    const auto straggler =
        grant.races ? sessions_.at(grant.races_worker)->delivery(grant.races) : nullptr;
    session.expect(grant.lease, std::make_shared<Delivery>(work, grant.tile, straggler.get()));
    session.outbox.push(lease_message(grant, *work, session.name));
    if (!grant.stolen) return;
    metrics_.tile_stolen(session.name);
    work->job->add_span(session.name, "steal", now_, now_);
  }

  void obey(const Revoke& revoke) {
    Session& session = *sessions_.at(revoke.worker);
    session.withdraw(revoke.lease);
    v1::CoordinatorMessage message;
    message.set_revoke(revoke.lease);
    session.outbox.push(message);
  }

  void obey(const Commit& commit) {
    Session& session = *sessions_.at(commit.worker);
    const auto delivery = session.withdraw(commit.lease);
    Work& work = *delivery->work();
    work.tiles.emplace_back(commit.tile, session.name);
    for (Digest& digest : delivery->take_digests()) work.digests.push_back(std::move(digest));
    work.job->add_progress(commit.tile.count());

    metrics_.tile_committed(session.name, 2.0 * commit.tile.count() * work.job->spec.shape.k);
  }

  void obey(const Completed& completed) {
    const WorkPtr work = work_.extract(completed.job).mapped();
    work->job->set_account(completed.record);
    work->job->set_step("verifying");
    off_the_loop(work->job, [this, work] {
      verify(*work);
      const JobRecord record = work->job->results(false).jobs[0];
      metrics_.job_ended(record);
      log_info("job {} ({}) is {} {}", record.id, format_shape(record.shape), record.state,
               record.error);
    });
  }

  MatrixStore& store_;
  JobTable& jobs_;
  ClusterMetrics metrics_;
  const Clock::time_point epoch_ = Clock::now();
  Clock::time_point now_;
  std::map<int64_t, SessionPtr> sessions_;
  std::map<int64_t, WorkPtr> work_;

  asio::io_context context_{1};
  asio::steady_timer ticker_{context_};
  asio::steady_timer tidier_{context_};
  bool ticking_ = false;
  asio::thread_pool pool_{pool_threads};
  std::jthread thread_;
};

Cluster::Cluster(MatrixStore& store, JobTable& jobs, Metrics& metrics)
    : loop_(std::make_unique<Loop>(store, jobs, metrics)) {}

Cluster::~Cluster() = default;

void Cluster::join(const SessionPtr& session, double shared_link) {
  loop_->post([=, &loop = *loop_](double now) { loop.join(session, shared_link, now); });
}

void Cluster::leave(const SessionPtr& session) {
  loop_->post([=, &loop = *loop_](double now) { loop.leave(session, now); });
}

void Cluster::observe_link(int64_t session, double bytes_per_second) {
  loop_->post(
      [=, &loop = *loop_](double) { loop.scheduler.observe_link(session, bytes_per_second); });
}

void Cluster::computed(int64_t session, int64_t lease, const TileTimes& times) {
  loop_->post(
      [=, &loop = *loop_](double now) { loop.scheduler.computed(session, lease, times, now); });
}

void Cluster::delivered(int64_t session, int64_t lease, const TileTimes& times) {
  computed(session, lease, times);
  loop_->post([=, &loop = *loop_](double now) { loop.scheduler.delivered(session, lease, now); });
}

void Cluster::submit(const JobPtr& job) { loop_->submit(job); }

void Cluster::cancel(const JobPtr& job) {
  if (job->cancel()) loop_->post([=, &loop = *loop_](double now) { loop.cancel(job, now); });
}

bool Cluster::is_idle() const { return loop_->idle; }

}  // namespace hcpa
