#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>

#include "common/clock.h"
#include "common/matrix/matrix.h"
#include "common/results/results.h"

namespace hcpa {

// The matrices that the coordinator holds, by id, within a quota. Thread-safe.
class MatrixStore {
 public:
  // Matrices are mapped files in `folder`, so that they may exceed memory; if it is empty, they
  // are in memory. A quota of 0 is three quarters of the room there.
  MatrixStore(std::string folder, int64_t quota_bytes);

  // Zeros that count against the quota for as long as they are held. Idle transient matrices make
  // way; if that is not enough it throws an InputError.
  Matrix allocate(int64_t rows, int64_t columns);

  // A transient matrix came with a job, and expires soon after its last use.
  void add(const std::string& id, const Matrix& matrix, bool transient);
  // It is neither removed nor expired while the result is held. Null if there is none.
  std::shared_ptr<const Matrix> find(const std::string& id);
  // False if there is none. Throws an InputError if a job needs it.
  bool remove(const std::string& id);
  void expire();

  std::vector<MatrixRecord> list();
  int64_t bytes() const { return *bytes_; }

 private:
  struct Entry {
    std::shared_ptr<const Matrix> matrix;
    bool transient = false;
    Clock::time_point used_at;
    bool in_use() const { return matrix.use_count() > 1; }
  };

  bool drop_oldest_transient();

  std::string folder_;
  int64_t quota_bytes_;
  std::shared_ptr<std::atomic<int64_t>> bytes_ = std::make_shared<std::atomic<int64_t>>(0);
  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
};

// A name made from the shape and the elements.
std::string content_id(const Matrix& matrix);

}  // namespace hcpa
