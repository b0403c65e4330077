#include "coordinator/matrix_store.h"

#include <fcntl.h>
#include <xxhash.h>

#include <filesystem>

#include "common/error.h"
#include "common/file.h"
#include "common/units.h"

namespace hcpa {
namespace {

constexpr auto transient_lifetime = std::chrono::minutes(10);

// It has no name, so it goes with its last mapping however the process ends.
File nameless_file(const std::string& folder) {
  File file(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600), folder);
  if (file.descriptor() < 0) throw Error("cannot make a file in {}: {}", folder, errno_text());
  return file;
}

}  // namespace

MatrixStore::MatrixStore(std::string folder, int64_t quota_bytes)
    : folder_(std::move(folder)), quota_bytes_(quota_bytes) {
  if (folder_.empty()) {
    if (quota_bytes_ == 0) quota_bytes_ = physical_memory_bytes() / 4 * 3;
    return;
  }
  std::error_code failure;
  std::filesystem::create_directories(folder_, failure);
  if (failure) throw InputError("cannot make --state-dir {}: {}", folder_, failure.message());
  nameless_file(folder_);
  if (quota_bytes_ == 0) quota_bytes_ = std::filesystem::space(folder_).available / 4 * 3;
}

Matrix MatrixStore::allocate(int64_t rows, int64_t columns) {
  const int64_t bytes = 4 * rows * columns;
  std::unique_lock lock(mutex_);
  while (bytes > quota_bytes_ - *bytes_) {
    if (bytes <= quota_bytes_ && drop_oldest_transient()) continue;
    throw InputError(
        "a {}x{} matrix needs {}, and the coordinator has {} left of its {};\n"
        "free some with hcpactl rm, or raise its --quota",
        rows, columns, format_bytes(bytes), format_bytes(quota_bytes_ - *bytes_),
        format_bytes(quota_bytes_));
  }
  *bytes_ += bytes;
  lock.unlock();
  const std::shared_ptr<void> charge(nullptr, [total = bytes_, bytes](void*) { *total -= bytes; });
  const Floats floats = folder_.empty() || bytes == 0
                            ? map_memory(rows * columns)
                            : map_file(nameless_file(folder_), rows * columns);
  return {Floats(floats.get(), [floats, charge](float*) {}), rows, columns};
}

bool MatrixStore::drop_oldest_transient() {
  auto oldest = entries_.end();
  for (auto each = entries_.begin(); each != entries_.end(); ++each) {
    if (!each->second.transient || each->second.in_use()) continue;
    if (oldest == entries_.end() || each->second.used_at < oldest->second.used_at) oldest = each;
  }
  if (oldest == entries_.end()) return false;
  entries_.erase(oldest);
  return true;
}

void MatrixStore::add(const std::string& id, const Matrix& matrix, bool transient) {
  const std::scoped_lock lock(mutex_);
  Entry& entry =
      entries_.try_emplace(id, Entry{std::make_shared<Matrix>(matrix), transient}).first->second;
  entry.transient &= transient;
  entry.used_at = Clock::now();
}

std::shared_ptr<const Matrix> MatrixStore::find(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(id);
  if (found == entries_.end()) return nullptr;
  found->second.used_at = Clock::now();
  return found->second.matrix;
}

bool MatrixStore::remove(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(id);
  if (found == entries_.end()) return false;
  if (found->second.in_use())
    throw InputError("a job needs matrix {}; wait for it, or cancel it", id);
  entries_.erase(found);
  return true;
}

void MatrixStore::expire() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(entries_, [](const auto& item) {
    const Entry& entry = item.second;
    return entry.transient && !entry.in_use() && Clock::now() - entry.used_at > transient_lifetime;
  });
}

std::vector<MatrixRecord> MatrixStore::list() {
  const std::scoped_lock lock(mutex_);
  std::vector<MatrixRecord> records;
  records.reserve(entries_.size());
  for (const auto& [id, entry] : entries_)
    records.push_back({id, entry.matrix->rows(), entry.matrix->columns()});
  return records;
}

std::string content_id(const Matrix& matrix) {
  const XXH128_hash_t hash = XXH3_128bits_withSeed(
      matrix.view().data, matrix.view().whole().bytes(), matrix.rows() << 32 | matrix.columns());
  return fmt::format("m-{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace hcpa
