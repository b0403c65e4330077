#include "scheduler/simulator.h"

#include <algorithm>
#include <memory>
#include <queue>
#include <random>

#include "common/clock.h"

namespace hcpa {
namespace {

struct Task {
  Grant grant;
  int64_t slabs = 0;
  double bytes_per_slab = -1;  // Known once its turn on the link comes.
  int64_t received = 0;        // Slabs.
  int64_t multiplied = 0;
  bool revoked = false;
  TileTimes times;
};
using TaskPtr = std::shared_ptr<Task>;

struct Node {
  SimulatedWorker model;
  std::deque<TaskPtr> to_receive;
  std::deque<TaskPtr> to_compute;
  std::deque<TaskPtr> to_send;
  std::map<std::string, Holdings> holdings;
  bool receiving = false;
  bool computing = false;
  bool sending = false;
  TileTimes times;
  double TileTimes::*waiting_for = &TileTimes::idle;
  double waiting_since = 0;
};

class Simulator {
 public:
  explicit Simulator(const Scenario& scenario)
      : scenario_(scenario),
        random_(scenario.seed),
        result_{std::vector<JobRecord>(scenario.jobs.size())},
        traffic_(scenario.jobs.size()) {
    for (const SimulatedWorker& worker : scenario.workers) nodes_.push_back({worker});
    for (JobRecord& job : result_.jobs) job.state = "failed";
  }

  Simulation run() {
    scheduler_.set_shared_link(scenario_.shared_link);
    for (int64_t id = 0; id < std::ssize(nodes_); ++id) {
      const SimulatedWorker& worker = nodes_[id].model;
      at(worker.joins_at, [=, this] { tell([&] { scheduler_.join(id, worker.spec, now_); }); });
      if (worker.leaves_at == unlimited) continue;
      at(worker.leaves_at, [=, this] {
        tell([&] { scheduler_.leave(id, std::min(now_, worker.freezes_at), now_); });
      });
    }
    for (int64_t id = 0; id < std::ssize(scenario_.jobs); ++id) {
      const SimulatedJob& job = scenario_.jobs[id];
      at(job.submitted_at, [&, id] { tell([&] { scheduler_.submit(id, job.spec, now_); }); });
    }
    // Ticks go on for a while after the last event, since only they notice a frozen worker.
    for (double last_event = 0;
         !agenda_.empty() || (scheduler_.has_jobs() && now_ < 2 * last_event + 60);) {
      const double tick_at = now_ + std::max(Scheduler::tick_seconds, now_ / 1000);
      while (!agenda_.empty() && agenda_.top().time <= tick_at) {
        const Event event = agenda_.top();
        agenda_.pop();
        last_event = now_ = event.time;
        event.action();
      }
      now_ = tick_at;
      if (scheduler_.has_jobs()) tell([&] { scheduler_.tick(now_); });
    }
    return result_;
  }

 private:
  struct Event {
    double time;
    int64_t order;
    std::function<void()> action;
    bool operator<(const Event& other) const {
      return std::tie(time, order) > std::tie(other.time, other.order);
    }
  };

  void at(double time, std::function<void()> action) {
    agenda_.push({time, ++events_made_, std::move(action)});
  }

  void tell(const std::function<void()>& event) {
    const auto start = Clock::now();
    event();
    result_.scheduler_seconds += seconds_since(start);
    ++result_.events;
    for (const Command& command : scheduler_.take_commands()) {
      std::visit([this](const auto& each) { obey(each); }, command);
    }
  }

  // A message from a worker to the scheduler.
  void report(const Node& node, const std::function<void()>& event) {
    if (now_ >= std::min(node.model.freezes_at, node.model.leaves_at)) return;
    std::uniform_real_distribution<double> chance;
    do {
      at(now_ + scenario_.latency_seconds + scenario_.jitter_seconds * chance(random_),
         [=, this] { tell(event); });
    } while (chance(random_) < scenario_.duplicate_chance);
  }

  void obey(const Grant& grant) {
    at(now_ + scenario_.latency_seconds, [=, this] {
      Node& node = nodes_[grant.worker];
      const auto task =
          std::make_shared<Task>(Task{grant, ceil_div(job_of(grant).shape.k, grant.depth)});
      node.to_receive.push_back(task);
      node.to_compute.push_back(task);
      advance(node);
    });
  }

  void obey(const Revoke& revoke) {
    at(now_ + scenario_.latency_seconds, [=, this] {
      Node& node = nodes_[revoke.worker];
      for (const auto* queue : {&node.to_compute, &node.to_send}) {
        for (const TaskPtr& task : *queue) task->revoked |= task->grant.lease == revoke.lease;
      }
      advance(node);
    });
  }

  void obey(const Commit& commit) const {
    if (scenario_.on_commit) scenario_.on_commit(commit);
  }

  void obey(const Started& started) { grids_[started.job] = started.grid; }

  void obey(const Completed& completed) {
    JobRecord& job = result_.jobs[completed.job] = completed.record;
    job.id = std::to_string(completed.job);
    job.state = "done";
    job.source = "predicted";
    for (WorkerShare& share : job.workers) {
      std::tie(share.bytes_in, share.bytes_out) = traffic_[completed.job][share.name];
    }
  }

  const JobSpec& job_of(const Grant& grant) const { return scenario_.jobs[grant.job].spec; }

  // Occupies one direction of a node's link. Those that are busy split the shared link evenly.
  void transfer(Node& node, double bytes, int& users, bool& busy,
                const std::function<void()>& then) {
    const bool shares = node.model.spec.shares_link;
    users += shares;
    const double link = std::min(node.model.spec.link * node.model.link_factor,
                                 shares ? scenario_.shared_link / users : unlimited);
    busy = true;
    at(now_ + bytes / link, [=, this, &node, &users, &busy] {
      users -= shares;
      busy = false;
      then();
      advance(node);
    });
  }

  void advance(Node& node) {
    receive(node);
    compute(node);
    send(node);
  }

  void receive(Node& node) {
    for (; !node.receiving && !node.to_receive.empty(); node.to_receive.pop_front()) {
      const TaskPtr task = node.to_receive.front();
      const Grant& grant = task->grant;
      const JobSpec& job = job_of(grant);
      if (task->revoked) continue;
      if (task->bytes_per_slab < 0 && job.shipped) {
        const std::string key =
            job.operands_key.empty() ? std::to_string(grant.job) : job.operands_key;
        Holdings& held =
            node.holdings.try_emplace(key, grids_[grant.job], node.model.spec.cache_bytes)
                .first->second;
        task->bytes_per_slab = held.take(grant.tile).bytes() / task->slabs;
      }
      if (task->bytes_per_slab <= 0) task->received = task->slabs;
      if (task->received == task->slabs) continue;
      traffic_[grant.job][node.model.spec.name].first += task->bytes_per_slab;
      return transfer(node, task->bytes_per_slab, receivers_, node.receiving,
                      [task] { ++task->received; });
    }
  }

  void compute(Node& node) {
    if (node.computing) return;
    node.times.*node.waiting_for += now_ - std::exchange(node.waiting_since, now_);
    for (; !node.to_compute.empty() && node.to_compute.front()->revoked; node.times = {}) {
      node.to_compute.pop_front();
    }
    node.waiting_for = node.to_compute.empty() ? &TileTimes::idle : &TileTimes::blocks;
    if (node.to_compute.empty()) return;
    const TaskPtr task = node.to_compute.front();
    if (task->multiplied == task->received) return;

    const SimulatedWorker& model = node.model;
    const double speed = model.spec.flops_per_second * model.speed_factor *
                         (now_ < model.slows_at ? 1 : model.slows_to);
    const double flops = 2.0 * task->grant.tile.count() * job_of(task->grant).shape.k / task->slabs;
    node.computing = true;
    at(now_ + flops / speed, [this, task, &node] {
      node.computing = false;
      node.times.compute += now_ - std::exchange(node.waiting_since, now_);
      if (++task->multiplied == task->slabs && !task->revoked) finish(node, task);
      advance(node);
    });
  }

  void finish(Node& node, const TaskPtr& task) {
    node.to_compute.pop_front();
    node.to_send.push_back(task);
    task->times = std::exchange(node.times, {});
    report(node, [this, task] {
      scheduler_.computed(task->grant.worker, task->grant.lease, task->times, now_);
    });
  }

  void send(Node& node) {
    while (!node.sending && !node.to_send.empty() && node.to_send.front()->revoked)
      node.to_send.pop_front();
    if (node.sending || node.to_send.empty()) return;
    const TaskPtr task = node.to_send.front();
    const double bytes = job_of(task->grant).fetched ? task->grant.tile.bytes() : 0;
    traffic_[task->grant.job][node.model.spec.name].second += bytes;
    transfer(node, bytes, senders_, node.sending, [this, task, &node] {
      node.to_send.pop_front();
      // As on the wire, the data carries the report again, in case it overtakes the first.
      report(node, [this, task] {
        scheduler_.computed(task->grant.worker, task->grant.lease, task->times, now_);
        scheduler_.delivered(task->grant.worker, task->grant.lease, now_);
      });
    });
  }

  const Scenario& scenario_;
  std::mt19937_64 random_;
  Simulation result_;
  std::vector<std::map<std::string, std::pair<double, double>>>
      traffic_;  // In and out, by job and worker.
  Scheduler scheduler_;
  std::vector<Node> nodes_;
  std::map<int64_t, Grid> grids_;
  std::priority_queue<Event> agenda_;
  int64_t events_made_ = 0;
  double now_ = 0;
  int receivers_ = 0;
  int senders_ = 0;
};

}  // namespace

Simulation simulate(const Scenario& scenario) { return Simulator(scenario).run(); }

}  // namespace hcpa
