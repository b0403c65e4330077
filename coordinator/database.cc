#include "coordinator/database.h"

#include <sqlite3.h>

#include "service/log.h"

namespace hcpa {
namespace {

// SQLite takes a null pointer for NULL.
const char* start_of(std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); }

int bind(sqlite3_stmt* statement, int place, const Database::Value& value) {
  if (const auto* integer = std::get_if<int64_t>(&value))
    return sqlite3_bind_int64(statement, place, *integer);
  if (const auto* number = std::get_if<double>(&value))
    return sqlite3_bind_double(statement, place, *number);
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    return sqlite3_bind_text64(statement, place, start_of(*text), text->size(), SQLITE_STATIC,
                               SQLITE_UTF8);
  }
  const std::string_view bytes = std::get<Database::Blob>(value).bytes;
  return sqlite3_bind_blob64(statement, place, start_of(bytes), bytes.size(), SQLITE_STATIC);
}

}  // namespace

int64_t Database::Row::integer(int column) const {
  return sqlite3_column_int64(statement_, column);
}

double Database::Row::number(int column) const { return sqlite3_column_double(statement_, column); }

std::string Database::Row::bytes(int column) const {
  const auto* start = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return start ? std::string(start, sqlite3_column_bytes(statement_, column)) : std::string();
}

Database::Database(const std::string& path) : path_(path) {
  if (path.empty()) return;
  sqlite3* opened = nullptr;
  const int status = sqlite3_open(path.c_str(), &opened);
  connection_.reset(opened, sqlite3_close);
  check(status);
  sqlite3_busy_timeout(opened, 5000);
  run("PRAGMA synchronous = FULL");
  run("PRAGMA foreign_keys = ON");
}

void Database::check_integrity() {
  run("PRAGMA integrity_check(1)", {}, [&](const Row& row) {
    if (row.bytes(0) != "ok") throw DamagedDatabase("{} is damaged", path_);
  });
}

bool Database::is_broken() {
  int moved = 0;
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock && connection_)
    sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  return broken_ || moved != 0;
}

void Database::check(int status) {
  if (status == SQLITE_OK || status == SQLITE_DONE) return;
  if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_PROTOCOL ||
      sqlite3_extended_errcode(connection_.get()) == SQLITE_IOERR_SHORT_READ) {
    broken_ = true;
    throw DamagedDatabase("{} is damaged: {}", path_, sqlite3_errmsg(connection_.get()));
  }
  throw Error("cannot use {}: {}", path_, sqlite3_errmsg(connection_.get()));
}

void Database::run(const char* statement, const std::vector<Value>& values,
                   const std::function<void(const Row&)>& visit) {
  if (!connection_) return;
  const std::scoped_lock lock(mutex_);
  sqlite3_stmt* prepared = nullptr;
  check(sqlite3_prepare_v2(connection_.get(), statement, -1, &prepared, nullptr));
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(prepared, sqlite3_finalize);
  int place = 0;
  for (const Value& value : values) check(hcpa::bind(prepared, ++place, value));
  int status = 0;
  while ((status = sqlite3_step(prepared)) == SQLITE_ROW) {
    if (visit) visit(Row(prepared));
  }
  check(status);
}

int64_t Database::integer(const char* statement) {
  int64_t value = 0;
  run(statement, {}, [&](const Row& row) { value = row.integer(0); });
  return value;
}

void Database::transaction(const std::function<void()>& changes) {
  if (!connection_) return;
  const std::scoped_lock lock(mutex_);
  run("BEGIN IMMEDIATE");
  try {
    changes();
    run("COMMIT");
  } catch (...) {
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

void Database::forget(const char* statement, const std::vector<Value>& values) {
  try {
    run(statement, values);
  } catch (const Error& error) {
    log_warning("{}", error.what());
  }
}

}  // namespace hcpa
