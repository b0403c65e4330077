#pragma once

#include "scheduler/state.h"

namespace hcpa::scheduling {

// The loss ledger. Every second of a worker goes to one cause in each job that it has a seat in.
// While it holds tiles, the worker's own clock cuts the time; while it holds none, the scheduler
// knows why. What neither covers is left over as `unexplained`.

// Books a worker's report on a tile. The compute time counts as rework until the tile commits.
void book_report(Worker& worker, Lease& lease, const TileTimes& times, double now);
void book_commit(const Lease& lease);
// Books the time since the last entry if the worker has nothing to compute. Call it before any
// change to such a worker's leases.
void book_idleness(Worker& worker, double now);
// Books the time spent on the current lease, which is about to be withdrawn.
void book_abandonment(Worker& worker, double until);

// The job as it stands; with its times and losses if it is complete.
JobRecord close_books(const Job& job, double now, double shared_link);

}  // namespace hcpa::scheduling
