#include "study/forecast.h"

#include "analysis/prediction/predict.h"

namespace hcpa {

ClusterDescription describe(const v1::WorkerList& list) {
  const auto if_set = [](double rate) { return rate > 0 ? std::optional(rate) : std::nullopt; };
  ClusterDescription cluster{if_set(list.coordinator_link()), if_set(list.copy_rate())};
  if (list.cores() > 0) cluster.cores = list.cores();
  for (const v1::WorkerInfo& worker : list.workers()) {
    const v1::TileSpeed& speed = worker.tile_speed();
    cluster.workers.push_back({.name = worker.name(),
                               .flops_per_second = worker.flops_per_second(),
                               .link = if_set(worker.link()),
                               .shares_link = worker.shares_link() || !cluster.link,
                               .shares_cores = worker.shares_cores(),
                               .threads = worker.threads(),
                               .copy_rate = if_set(worker.copy_rate()),
                               .is_gpu = worker.device() != "cpu",
                               .memory_rate = if_set(worker.memory_rate()),
                               .cache_bytes = worker.cache_bytes(),
                               .efficient_edge = worker.efficient_edge() > 0
                                                     ? worker.efficient_edge()
                                                     : DescribedWorker().efficient_edge,
                               .tile_speed = {speed.side(), speed.half_m(), speed.half_n(),
                                              speed.half_k(), speed.call_seconds()},
                               .machine = worker.machine(),
                               .model = worker.model(),
                               .kernel = worker.kernel(),
                               .emulated = worker.emulated()});
  }
  return cluster;
}

double predicted_seconds(const v1::WorkerList& list, const v1::JobRequest& request) {
  const v1::RandomOperands& random = request.random();
  const v1::Slowdown& slowdown = request.slowdown();
  return *predict(
              with_workers(describe(list), {request.workers().begin(), request.workers().end()}),
              {{random.m(), random.n(), random.k()},
               request.schedule().empty() ? "steal" : request.schedule(),
               request.generated() ? "generated" : "shipped",
               !request.in_place(),
               slowdown.worker(),
               slowdown.after_seconds(),
               slowdown.to_share()})
              .seconds;
}

}  // namespace hcpa
