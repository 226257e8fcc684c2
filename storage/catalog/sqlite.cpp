#include <chrono>
#include <system_error>
#include <thread>
#include <utility>

#include <fmt/format.h>
#include <sqlite3.h>

#include "catalog/database.hpp"

namespace afterimage::catalog {
namespace {

using namespace std::chrono_literals;

/// How long to wait for another process to finish writing.
constexpr std::chrono::milliseconds busy_patience = 10s;
constexpr std::chrono::milliseconds retry_interval = 2ms;

constexpr Dialect sqlite_dialect{
    .begin_reading = "BEGIN",
    .begin_writing = "BEGIN IMMEDIATE",
    .find_table = "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = $1",
    .position = "instr",
    .narrow = "WITHOUT ROWID"};

/// SQLite's own handler slows to ten tries a second, and so loses every race to a busy writer.
int wait_for_lock(void* /*context*/, int tries) {
  std::this_thread::sleep_for(retry_interval);
  return tries < busy_patience / retry_interval ? 1 : 0;
}

/// SQLite takes a null pointer for NULL, even with a size of zero.
const char* data_of(std::string_view text) {
  return text.empty() ? "" : text.data();
}

int bind(sqlite3_stmt* statement, int index, std::int64_t number) {
  return sqlite3_bind_int64(statement, index, number);
}

int bind(sqlite3_stmt* statement, int index, std::string_view text) {
  return sqlite3_bind_text64(statement, index, data_of(text), text.size(), nullptr, SQLITE_UTF8);
}

int bind(sqlite3_stmt* statement, int index, ByteView bytes) {
  return sqlite3_bind_blob64(statement, index, data_of(as_text(bytes)), bytes.size(), nullptr);
}

Row read_row(sqlite3_stmt* statement) {
  Row row;
  for (int column = 0; column < sqlite3_column_count(statement); ++column) {
    Cell& cell = row.emplace_back();
    if (sqlite3_column_type(statement, column) == SQLITE_INTEGER) {
      cell.number = sqlite3_column_int64(statement, column);
    } else if (const void* bytes = sqlite3_column_blob(statement, column)) {
      cell.bytes.assign(static_cast<const char*>(bytes),
                        static_cast<std::size_t>(sqlite3_column_bytes(statement, column)));
    }
  }
  return row;
}

class Sqlite final : public Connection {
 public:
  explicit Sqlite(std::filesystem::path file) : file_{std::move(file)} {}

  Result<> open() {
    sqlite3* handle = nullptr;
    // Without the dot, a folder whose name starts with `file:` would be taken for a URL.
    const int status = sqlite3_open(("." / file_).c_str(), &handle);
    database_.reset(handle);
    if (status != SQLITE_OK) {
      return failure();
    }
    sqlite3_busy_handler(handle, wait_for_lock, nullptr);

    // When two processes make the file at once, SQLite refuses one without calling the handler.
    Result<> ready = configure();
    for (int tries = 0; !ready && sqlite3_errcode(handle) == SQLITE_BUSY && tries < 3; ++tries) {
      std::this_thread::sleep_for(100ms);
      ready = configure();
    }
    return ready;
  }

  const Dialect& dialect() const override { return sqlite_dialect; }

  /// A file that was deleted or replaced would still take writes, and keep none.
  bool is_alive() override {
    int moved = 0;
    sqlite3_file_control(database_.get(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved == 0;
  }

  Result<Rows> query(const std::string& sql, std::span<const Parameter> parameters) override {
    sqlite3_stmt* statement = nullptr;
    int status = sqlite3_prepare_v2(database_.get(), sql.c_str(), -1, &statement, nullptr);
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner{statement, sqlite3_finalize};

    // To SQLite, $2 is a name, and its index is wherever it first appears.
    for (std::size_t i = 0; status == SQLITE_OK && i < parameters.size(); ++i) {
      const int index = sqlite3_bind_parameter_index(statement, fmt::format("${}", i + 1).c_str());
      status = std::visit([&](auto value) { return bind(statement, index, value); }, parameters[i]);
    }
    if (status != SQLITE_OK) {
      return failure();
    }

    Rows rows;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
      rows.push_back(read_row(statement));
    }
    return status == SQLITE_DONE ? Result<Rows>{std::move(rows)} : failure();
  }

  Result<> script(const std::string& sql) override {
    const int status = sqlite3_exec(database_.get(), sql.c_str(), nullptr, nullptr, nullptr);
    return status == SQLITE_OK ? Result<>{} : failure();
  }

 private:
  Result<> configure() {
    return query("PRAGMA page_count", {})
        .and_then([&](const Rows& pages) {
          // So that pruning gives space back. It can be chosen only for an empty file.
          return pages.front().front().number == 0 ? script("PRAGMA auto_vacuum = FULL")
                                                   : Result<>{};
        })
        .and_then([&] {
          return script(R"(
            PRAGMA journal_mode = WAL;
            PRAGMA journal_size_limit = 16777216;
            PRAGMA synchronous = FULL;
            PRAGMA foreign_keys = ON)");
        });
  }

  /// For these two faults SQLite's own words do not say what the system refused.
  tl::unexpected<Error> failure() const {
    std::string message = fmt::format("{}: {}", file_.string(), sqlite3_errmsg(database_.get()));
    const int code = sqlite3_errcode(database_.get());
    const int cause = sqlite3_system_errno(database_.get());
    if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && cause != 0) {
      message += ": " + std::generic_category().message(cause);
    }
    return fail(Errc::io, std::move(message));
  }

  std::filesystem::path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_{nullptr, sqlite3_close};
};

}  // namespace

Result<ConnectionPtr> connect_sqlite(const std::filesystem::path& file) {
  auto connection = std::make_unique<Sqlite>(file);
  return connection->open().map([&]() -> ConnectionPtr { return std::move(connection); });
}

}  // namespace afterimage::catalog
