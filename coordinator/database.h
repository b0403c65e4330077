#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <variant>
#include <vector>

#include "common/error.h"

struct sqlite3;
struct sqlite3_stmt;

namespace hcpa {

class DamagedDatabase : public Error {
 public:
  using Error::Error;
};

// An SQLite file, whose every change is on disk when the call returns. Thread-safe. A failure
// throws an Error that names the file.
class Database {
 public:
  struct Blob {
    std::string_view bytes;
  };
  using Value = std::variant<int64_t, double, std::string_view, Blob>;

  class Row {
   public:
    explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
    int64_t integer(int column) const;
    double number(int column) const;
    std::string bytes(int column) const;  // Of text or a blob; empty for NULL.

   private:
    sqlite3_stmt* statement_;
  };

  // With no path, it stores nothing and finds nothing.
  explicit Database(const std::string& path);

  void run(const char* statement, const std::vector<Value>& values = {},
           const std::function<void(const Row&)>& visit = {});
  int64_t integer(const char* statement);
  // All of the changes that `changes` makes, or none.
  void transaction(const std::function<void()>& changes);
  // For deleting what the next start would find stale anyway, so a failure is only logged. That
  // lets a full disk be emptied.
  void forget(const char* statement, const std::vector<Value>& values);

  // Reads all of it, and throws DamagedDatabase if it is.
  void check_integrity();
  // Whether a call has found it damaged, or its file has been removed. It never waits for the disk.
  bool is_broken();

 private:
  void check(int status);

  std::string path_;
  std::atomic<bool> broken_ = false;
  std::recursive_mutex mutex_;
  std::shared_ptr<sqlite3> connection_;
};

}  // namespace hcpa
