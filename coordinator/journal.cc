#include "coordinator/journal.h"

#include <chrono>

#include "common/results/json.h"
#include "service/wire.h"

namespace hcpa {
namespace {

double unix_time() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::string encode(const std::vector<Digest>& digests) {
  v1::TileDigests all;
  for (const Digest& digest : digests) {
    v1::ResultChunk& chunk = *all.add_chunks();
    to_wire(digest.place, chunk.mutable_piece());
    chunk.mutable_sums()->Add(digest.sums.begin(), digest.sums.end());
    std::copy(digest.sampled.begin(), digest.sampled.end(),
              floats_for(chunk.mutable_data(), 1, std::ssize(digest.sampled)).data);
  }
  return all.SerializeAsString();
}

std::vector<Digest> decode(const std::string& bytes, const Rect& tile) {
  v1::TileDigests all;
  if (!all.ParseFromString(bytes)) throw Error("a tile's digests in state.db are damaged");
  std::vector<Digest> digests;
  for (const v1::ResultChunk& chunk : all.chunks()) {
    const ConstView sampled = floats_in(chunk.data(), 1, std::ssize(chunk.data()) / 4);
    digests.push_back({from_wire(chunk.piece(), tile),
                       {chunk.sums().begin(), chunk.sums().end()},
                       {sampled.data, sampled.row(1)}});
  }
  return digests;
}

}  // namespace

std::vector<SavedJob> Journal::load() {
  const auto age = [](double time) {
    return time > 0 ? std::clamp(unix_time() - time, 0.0, 1e9) : 0;
  };
  std::vector<SavedJob> jobs;
  state_.database().run(
      "SELECT id, number, request, m, n, k, verifier_seed, started_at, ended_at, c_file, results "
      "FROM jobs ORDER BY number",
      {}, [&](const Database::Row& row) {
        SavedJob& job = jobs.emplace_back();
        job.number = row.integer(1);
        if (!job.request.ParseFromString(row.bytes(2)))
          throw Error("job {} in state.db is damaged", row.bytes(0));
        job.shape = {row.integer(3), row.integer(4), row.integer(5)};
        job.verifier_seed = row.integer(6);
        job.seconds_since_start = age(row.number(7));
        job.seconds_since_save = age(row.number(8));
        job.c_file = row.bytes(9);
        if (const std::string json = row.bytes(10); !json.empty())
          job.results = results_from_json(json, "state.db");
      });
  for (SavedJob& job : jobs) {
    state_.database().run(
        "SELECT first_row, first_column, height, width, worker, digests FROM tiles WHERE job = ?",
        {job.request.id()}, [&](const Database::Row& row) {
          v1::Rect saved;
          to_wire({row.integer(0), row.integer(1), row.integer(2), row.integer(3)}, &saved);
          const Rect place = from_wire(saved, {0, 0, job.shape.m, job.shape.n});
          job.tiles.push_back({place, row.bytes(4), decode(row.bytes(5), place)});
        });
  }
  return jobs;
}

void Journal::accept(const SavedJob& job) {
  state_.database().run(
      "REPLACE INTO jobs (id, number, request, m, n, k, verifier_seed) VALUES (?, ?, ?, ?, ?, ?, "
      "?)",
      {job.request.id(), job.number, Database::Blob{job.request.SerializeAsString()}, job.shape.m,
       job.shape.n, job.shape.k, static_cast<int64_t>(job.verifier_seed)});
}

void Journal::add_tiles(const std::string& job, double seconds_since_start, const StoredMatrix& c,
                        const std::vector<FinishedTile>& tiles) {
  const double started_at = unix_time() - seconds_since_start;
  state_.sync(c);
  Database& database = state_.database();
  database.transaction([&] {
    bool running = false;
    // Until a job has results, `ended_at` is when its last tiles were saved.
    database.run(
        "UPDATE jobs SET started_at = ?, ended_at = ?, c_file = ? WHERE id = ? AND results IS NULL "
        "RETURNING id",
        {started_at, unix_time(), c.file, job}, [&](const Database::Row&) { running = true; });
    for (size_t index = 0; running && index < tiles.size(); ++index) {
      const auto& [place, worker, digests] = tiles[index];
      database.run("REPLACE INTO tiles VALUES (?, ?, ?, ?, ?, ?, ?)",
                   {job, place.row, place.column, place.rows, place.columns, worker,
                    Database::Blob{encode(digests)}});
    }
  });
}

void Journal::forget_tiles(const std::string& job, const std::string& worker) {
  state_.database().run("DELETE FROM tiles WHERE job = ?1 AND ?2 IN (worker, '')", {job, worker});
}

void Journal::end(const Results& results, const StoredMatrix* kept) {
  if (kept) state_.sync(*kept);
  Database& database = state_.database();
  const std::string& job = results.jobs.at(0).id;
  database.transaction([&] {
    database.run("UPDATE jobs SET ended_at = ?, c_file = ?, results = ? WHERE id = ?",
                 {unix_time(), kept ? kept->file : std::string(), results_to_json(results), job});
    database.run("DELETE FROM tiles WHERE job = ?", {job});
  });
}

void Journal::release_result(const std::string& job) {
  state_.database().forget("UPDATE jobs SET c_file = NULL WHERE id = ?", {job});
}

void Journal::remove(const std::string& job) {
  state_.database().forget("DELETE FROM jobs WHERE id = ?", {job});
}

}  // namespace hcpa
