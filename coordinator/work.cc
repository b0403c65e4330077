#include "coordinator/work.h"

#include "common/parallel.h"
#include "coordinator/admission.h"

namespace hcpa {
namespace {

std::shared_ptr<const Matrix> stored_random(const std::string& id, RandomMatrix source,
                                            int64_t rows, int64_t columns, MatrixStore& store) {
  if (auto matrix = store.find(id)) return matrix;
  const StoredMatrix matrix = store.allocate(rows, columns);
  generate(source, matrix.view());
  const auto held = store.add(id, matrix, true);
  return operand(id, store);
}

// Tiles would otherwise wait for fresh pages, at a rate that varies fortyfold on a virtual machine.
// A file's pages are left alone: its zeros would be written to the disk.
StoredMatrix room_for_c(const Shape& shape, MatrixStore& store) {
  StoredMatrix c = store.allocate(shape.m, shape.n);
  if (!c.file.empty()) return c;
  for_ranges(shape.m, shape.n, [&](int64_t begin, int64_t end) {
    touch_pages(c.view().row(begin), (end - begin) * shape.n);
  });
  return c;
}

Verifier make_verifier(const Work& work) {
  const v1::JobRequest& request = work.job->request;
  const Shape& shape = work.job->spec.shape;
  const Tolerance tolerance = request.has_random() ? Tolerance::generated : Tolerance::any_data;
  if (work.a != nullptr) return {*work.a, *work.b, tolerance, work.job->verifier_seed};
  const uint64_t seed = request.random().seed();
  return {{RandomMatrix::a(seed), shape.m, shape.k},
          {RandomMatrix::b(seed), shape.k, shape.n},
          tolerance,
          work.job->verifier_seed};
}

Verdict check_in_place(const Work& work) {
  std::vector<Digest> digests;
  for (const FinishedTile& tile : work.tiles)
    digests.insert(digests.end(), tile.digests.begin(), tile.digests.end());
  return work.verifier->check(digests);
}

std::map<std::string, std::string> blame(const Work& work, const Verdict& verdict) {
  std::map<std::string, std::string> faults;
  for (const WrongElement& wrong : verdict.wrong) {
    for (const FinishedTile& tile : work.tiles) {
      const Rect& place = tile.place;
      if (!place.contains(wrong.row, wrong.column) || faults.contains(tile.worker)) continue;
      faults[tile.worker] = fmt::format("worker {} returned a wrong {}x{} tile at ({}, {}): {}",
                                        tile.worker, place.rows, place.columns, place.row,
                                        place.column, Verdict{{wrong}}.describe());
    }
  }
  if (faults.empty()) throw Error("the product is wrong: {}", verdict.describe());
  return faults;
}

}  // namespace

WorkPtr hold_operands(const v1::JobRequest& request, MatrixStore& store) {
  auto work = std::make_shared<Work>();
  if (request.has_random()) return work;
  work->a = operand(request.a(), store);
  work->b = operand(request.b(), store);
  return work;
}

void restore_progress(Work& work, SavedJob saved, MatrixStore& store) {
  if (saved.seconds_since_start == 0) return;
  work.started_at = Clock::now() - to_duration(saved.seconds_since_start);
  work.interruption = &Losses::absent;
  if (work.job->spec.fetched) {
    const auto c = store.reopen(saved.c_file, saved.shape.m, saved.shape.n);
    if (!c) return;
    work.c = *c;
  }
  work.tiles = std::move(saved.tiles);
  work.saved_tiles = work.tiles.size();
  for (const FinishedTile& tile : work.tiles) work.job->add_progress(tile.place.count());
  work.job->add_note(
      fmt::format("Job {} was resumed after the coordinator restarted, with {} tiles already done.",
                  saved.request.id(), work.tiles.size()));
}

void prepare(Work& work, MatrixStore& store) {
  const v1::JobRequest& request = work.job->request;
  const JobSpec& spec = work.job->spec;
  const Shape& shape = spec.shape;
  // Nothing is kept unless all fits: two jobs that each held a part could wait for ever.
  auto a = work.a;
  auto b = work.b;
  if (spec.shipped && request.has_random()) {
    const uint64_t seed = request.random().seed();
    a = stored_random(request.a(), RandomMatrix::a(seed), shape.m, shape.k, store);
    b = stored_random(request.b(), RandomMatrix::b(seed), shape.k, shape.n, store);
  }
  if (spec.fetched && work.c.rows() == 0) work.c = room_for_c(shape, store);
  work.a = a;
  work.b = b;
  if (!spec.fetched) work.verifier = make_verifier(work);
}

std::map<std::string, std::string> verify(Work& work) {
  const auto start = Clock::now();
  const Verdict verdict = work.job->spec.shape.flops() == 0 ? Verdict()
                          : work.verifier                   ? check_in_place(work)
                                          : make_verifier(work).check(work.c.view());
  if (!verdict.passed()) return blame(work, verdict);
  // A client that hears of the end may remove the operands at once.
  work.verifier.reset();
  work.a = work.b = nullptr;
  if (verdict.unchecked > 0) work.job->add_note(verdict.describe_unchecked());
  work.job->succeed(seconds_since(start), std::exchange(work.c, {}));
  return {};
}

JobRecord whole_account(const Work& work, JobRecord last, Clock::time_point now) {
  if (work.interruption == nullptr || !work.started_at) return last;
  std::map<std::string, WorkerShare> shares;
  for (WorkerShare share : last.workers) {
    share.tiles = 0;
    share.flops = 0;
    shares[share.name] = share;
  }
  for (const FinishedTile& tile : work.tiles) {
    WorkerShare& share = shares[tile.worker];
    share.name = tile.worker;
    share.left_out.clear();
    ++share.tiles;
    share.flops += 2.0 * tile.place.count() * work.job->spec.shape.k;
  }
  last.workers.clear();
  for (const auto& [name, share] : shares) last.workers.push_back(share);
  last.seconds = std::max(1e-9, seconds_between(*work.started_at, now));
  if (!last.losses || !last.ideal_seconds) return last;
  // The last stretch's losses stand, and all else beyond the ideal is the interruption's.
  double rest = *last.seconds - *last.ideal_seconds;
  for (const LossCause& cause : loss_causes) rest -= *last.losses.*cause.seconds;
  *last.losses.*(rest > 0 ? work.interruption : &Losses::unexplained) += rest;
  return last;
}

}  // namespace hcpa
