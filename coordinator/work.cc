#include "coordinator/work.h"

#include <regex>

#include "common/random_id.h"

namespace hcpa {
namespace {

// Its tiles, and a verifier's vectors, would outgrow the coordinator's memory.
constexpr int64_t longest_generated_side = int64_t{1} << 24;
// The verifier generates both operands several times, which beyond this would take hours.
constexpr int64_t most_generated_elements = int64_t{1} << 36;

Shape admit_random(v1::JobRequest& request) {
  const v1::RandomOperands& random = request.random();
  const Shape shape{random.m(), random.n(), random.k()};
  if (!request.a().empty() || !request.b().empty())
    throw InputError("give two matrices or --random, not both");
  if (std::min({shape.m, shape.n, shape.k}) < 1 ||
      std::max({shape.m, shape.n, shape.k}) > longest_generated_side) {
    throw InputError("each size of a random job must be from 1 to {}", longest_generated_side);
  }
  if (std::max(shape.m, shape.n) * shape.k > most_generated_elements ||
      shape.m * shape.n > most_generated_elements) {
    throw InputError("each matrix of a random job may have at most {} elements, as at size 262144",
                     most_generated_elements);
  }
  if (!request.generated()) {
    request.set_a(fmt::format("random-{}-a-{}x{}", random.seed(), shape.m, shape.k));
    request.set_b(fmt::format("random-{}-b-{}x{}", random.seed(), shape.k, shape.n));
  }
  return shape;
}

std::shared_ptr<const Matrix> stored(const std::string& id, MatrixStore& store) {
  if (auto matrix = store.find(id)) return matrix;
  throw InputError("the coordinator holds no matrix '{:.80}'; hcpactl put stores one", id);
}

std::shared_ptr<const Matrix> stored_random(const std::string& id, RandomMatrix source,
                                            int64_t rows, int64_t columns, MatrixStore& store) {
  if (auto matrix = store.find(id)) return matrix;
  const Matrix matrix = store.allocate(rows, columns);
  generate(source, 0, 0, matrix.view());
  store.add(id, matrix, true);
  return stored(id, store);
}

Verifier make_verifier(const Work& work) {
  const v1::JobRequest& request = work.job->request;
  const Shape& shape = work.job->spec.shape;
  const Tolerance tolerance = request.has_random() ? Tolerance::generated : Tolerance::any_data;
  if (work.a != nullptr) return {*work.a, *work.b, tolerance, random_id()};
  const uint64_t seed = request.random().seed();
  return {{RandomMatrix::a(seed), shape.m, shape.k},
          {RandomMatrix::b(seed), shape.k, shape.n},
          tolerance,
          random_id()};
}

std::string blame(const Work& work, const Verdict& verdict) {
  const WrongElement& wrong = verdict.wrong.front();
  for (const auto& [tile, worker] : work.tiles) {
    if (!tile.contains(wrong.row, wrong.column)) continue;
    return fmt::format("worker {} returned a wrong {}x{} tile at ({}, {}): {}", worker, tile.rows,
                       tile.columns, tile.row, tile.column, verdict.describe());
  }
  return verdict.describe();
}

}  // namespace

JobSpec admit_request(v1::JobRequest& request, MatrixStore& store) {
  if (request.id().empty()) request.set_id(fmt::format("j-{:016x}", random_id()));
  if (request.id().size() > 64 || !std::regex_match(request.id(), std::regex(R"([\w-]+)"))) {
    throw InputError("a job's id must be 1 to 64 letters, digits, '-' or '_'");
  }
  JobSpec spec{
      .schedule = parse_schedule(request.schedule().empty() ? "steal" : request.schedule()),
      .shipped = !request.generated(),
      .fetched = !request.in_place(),
      .workers = {request.workers().begin(), request.workers().end()}};
  if (request.has_random()) {
    spec.shape = admit_random(request);
  } else if (request.generated()) {
    throw InputError("only --random operands can be generated on the workers");
  } else {
    const auto a = stored(request.a(), store);
    const auto b = stored(request.b(), store);
    spec.shape = product_shape(a->rows(), a->columns(), b->rows(), b->columns());
  }
  if (spec.shipped) spec.operands_key = request.a() + " " + request.b();
  if (request.in_place() && request.keep_result())
    throw InputError("a result that is checked in place cannot be kept");
  const v1::Slowdown& slowdown = request.slowdown();
  if (request.has_slowdown() &&
      !(slowdown.to_share() >= 0.001 && slowdown.to_share() <= 1 && slowdown.after_seconds() >= 0 &&
        slowdown.after_seconds() < 1e6)) {
    throw InputError(
        "a worker can be slowed to between 0.001 and 1 of its speed, after 0 or more seconds");
  }
  return spec;
}

void prepare(Work& work, MatrixStore& store) {
  const v1::JobRequest& request = work.job->request;
  const JobSpec& spec = work.job->spec;
  const Shape& shape = spec.shape;
  if (spec.fetched) work.c = store.allocate(shape.m, shape.n);
  if (spec.shipped && request.has_random()) {
    const uint64_t seed = request.random().seed();
    work.a = stored_random(request.a(), RandomMatrix::a(seed), shape.m, shape.k, store);
    work.b = stored_random(request.b(), RandomMatrix::b(seed), shape.k, shape.n, store);
  } else if (spec.shipped) {
    work.a = stored(request.a(), store);
    work.b = stored(request.b(), store);
  }
  if (!spec.fetched) work.verifier = make_verifier(work);
}

void verify(Work& work) {
  const auto start = Clock::now();
  const Verdict verdict =
      work.verifier ? work.verifier->check(work.digests) : make_verifier(work).check(work.c.view());
  // A client that hears of the end may remove the operands at once.
  work.verifier.reset();
  work.a = work.b = nullptr;
  if (!verdict.passed()) {
    work.job->fail(blame(work, verdict));
    return;
  }
  std::vector<std::string> notes;
  if (verdict.unchecked > 0) notes.push_back(verdict.describe_unchecked());
  work.job->succeed(seconds_since(start), std::exchange(work.c, {}), notes);
}

}  // namespace hcpa
