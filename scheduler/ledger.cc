#include "scheduler/ledger.h"

#include <algorithm>

namespace hcpa::scheduling {
namespace {

double within(const Seat& seat, double begin, double end) {
  return std::max(0.0, end - std::max(begin, seat.present_since));
}

// For the job that `owner` sits in the interval has this cause; to the others it is `other_jobs`.
void book(Worker& worker, const Seat& owner, double Losses::*cause, double end) {
  for (Seat* seat : worker.seats) {
    seat->seconds.*(seat == &owner ? cause : &Losses::other_jobs) +=
        within(*seat, worker.accounted_until, end);
  }
  worker.accounted_until = std::max(worker.accounted_until, end);
}

std::string why_left_out(const Seat& seat) {
  if (!seat.job->grid.fits(seat.spec.cache_bytes))
    return "its cache is too small for this job's tiles";
  if (seat.worker == nullptr) return "it was lost";
  if (seat.assignment.limited_by_link) {
    return "moving a tile's data over its link would take longer than the others need to finish";
  }
  return "the others would finish a tile before it could";
}

}  // namespace

void book_report(Worker& worker, Lease& lease, const TileTimes& times, double now) {
  const Seat& seat = *lease.seat;
  // Laid end to end, reports carry none of the jitter of their way here.
  double at = worker.reports_are_continuous ? worker.accounted_until : now - times.total();
  worker.accounted_until = std::max(worker.accounted_until, at);
  worker.reports_are_continuous = true;
  book(worker, seat, &Losses::coordination, at += times.idle);
  book(worker, seat, &Losses::network, at += times.results);
  book(worker, seat, seat.job->spec.shipped ? &Losses::network : &Losses::kernel,
       at += times.blocks);
  book(worker, seat, &Losses::pcie, at += times.copies);
  lease.compute_seconds = within(seat, worker.accounted_until, at + times.compute);
  book(worker, seat, &Losses::rework, at + times.compute);
}

void book_commit(const Lease& lease) {
  Seat& seat = *lease.seat;
  const double flops = seat.job->grid.flops(lease.tile);
  seat.seconds.rework -= lease.compute_seconds;
  seat.seconds.kernel += lease.compute_seconds - flops / seat.spec.flops_per_second;
  ++seat.share.tiles;
  seat.share.flops += flops;
  seat.share.busy_seconds = seat.share.busy_seconds.value_or(0) + lease.compute_seconds;
}

void book_idleness(Worker& worker, double now) {
  if (worker.current() != nullptr) return;
  for (Seat* seat : worker.seats) {
    const bool sending = !worker.leases.empty();
    (sending || seat->assignment.limited_by_link ? seat->seconds.network
                                                 : seat->seconds.imbalance) +=
        within(*seat, worker.accounted_until, now);
  }
  worker.accounted_until = std::max(worker.accounted_until, now);
  worker.reports_are_continuous = false;
}

void book_abandonment(Worker& worker, double until) {
  const Lease* lease = worker.current();
  if (lease == nullptr) return book_idleness(worker, until);
  const double began = lease->ready_at - lease->seat->seconds_for(lease->tile);
  book(worker, *lease->seat, &Losses::network, std::min(until, began));
  book(worker, *lease->seat, &Losses::rework, until);
  worker.reports_are_continuous = false;
}

JobRecord close_books(const Job& job, double now, double shared_link) {
  const bool complete = job.started_at && job.uncommitted_elements == 0;
  JobRecord record{.schedule = name_of(job.spec.schedule), .shape = job.spec.shape};
  Losses losses;
  std::vector<Capacity> capacities;
  for (const Seat& seat : job.seats) {
    const WorkerSpec& spec = seat.spec;
    record.emulated |= spec.emulated;
    WorkerShare& share = record.workers.emplace_back(seat.share);
    share.name = spec.name;
    share.solo_flops_per_second = spec.flops_per_second;
    if (!spec.local && spec.link != unlimited) share.link = spec.link;
    if (complete && share.tiles == 0) share.left_out = why_left_out(seat);
    capacities.push_back({spec.flops_per_second, share.link.value_or(unlimited), spec.pipe(),
                          seat.held_bytes_at_start});

    Losses own = seat.seconds;
    if (seat.worker == nullptr) {
      own.absent += now - seat.absent_since;
    } else {
      own.other_jobs += within(seat, seat.worker->accounted_until, now);
    }
    for (const auto& [name, cause] : loss_causes) {
      losses.*cause += own.*cause * spec.flops_per_second / job.summed_speed;
    }
  }
  std::sort(record.workers.begin(), record.workers.end(),
            [](const WorkerShare& x, const WorkerShare& y) { return x.name < y.name; });
  if (!complete) return record;

  record.seconds = std::max(now - *job.started_at, 1e-9);
  record.ideal_seconds = job.spec.shape.flops() / job.summed_speed;
  record.lower_bound_seconds = lower_bound(job.spec, capacities, {.link = shared_link}).seconds;
  double explained = 0;
  for (const auto& [name, cause] : loss_causes) explained += losses.*cause;
  losses.unexplained = *record.seconds - job.spec.remaining_flops() / job.summed_speed - explained;
  record.losses = losses;
  return record;
}

}  // namespace hcpa::scheduling
