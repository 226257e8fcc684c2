#pragma once

// The little that the catalog asks of a database. Its SQL is the same for SQLite and PostgreSQL,
// but for what a `Dialect` holds.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <afterimage/result.hpp>

#include "bytes.hpp"

namespace afterimage::catalog {

/// A BIGINT, a TEXT or a BYTEA. TEXT is only for our own ASCII: anybody else's text may hold any
/// byte, so it travels as a BYTEA.
using Parameter = std::variant<std::int64_t, std::string_view, ByteView>;

/// One value of a result. A NULL is zero and empty.
struct Cell {
  std::int64_t number = 0;
  std::string bytes;
};

using Row = std::vector<Cell>;
using Rows = std::vector<Row>;

struct Dialect {
  /// Starts a transaction that sees one moment throughout.
  std::string_view begin_reading;
  /// Starts a transaction once no other is writing. Its commit returns when it is on the disk.
  std::string_view begin_writing;
  /// Gives a row if there is a table named $1.
  std::string_view find_table;
  /// A function of two BYTEAs: where the second is in the first, or 0.
  std::string_view position;
  /// Ends the definition of a table that is little more than its key.
  std::string_view narrow;
};

/// For one thread at a time. Destroying it rolls back what was not committed.
class Connection {
 public:
  virtual ~Connection() = default;

  virtual const Dialect& dialect() const = 0;
  /// False if the other end is known to have closed it. Does not wait.
  virtual bool is_alive() = 0;
  /// One statement, whose parameters are $1, $2 and so on.
  virtual Result<Rows> query(const std::string& sql, std::span<const Parameter> parameters) = 0;
  /// Any number of statements.
  virtual Result<> script(const std::string& sql) = 0;
};

using ConnectionPtr = std::unique_ptr<Connection>;

/// Makes the file if there is none.
Result<ConnectionPtr> connect_sqlite(const std::filesystem::path& file);
/// A malformed URL is `Errc::invalid`. No error holds the password.
Result<ConnectionPtr> connect_postgres(const std::string& url);

}  // namespace afterimage::catalog
