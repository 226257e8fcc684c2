#include <array>
#include <cerrno>
#include <chrono>
#include <utility>

#include <fmt/format.h>
#include <libpq-fe.h>
#include <poll.h>

#include "catalog/database.hpp"

namespace afterimage::catalog {
namespace {

/// A server that is silent for this long is taken to be away.
constexpr std::chrono::milliseconds patience = std::chrono::seconds{30};
/// libpq can leave the end of a large TLS record in OpenSSL's buffer, where `poll` does not see it.
/// So it is asked to read this often, whatever the socket says.
constexpr std::chrono::milliseconds read_interval{10};

// From pg_type, where they never change.
constexpr Oid bytea_type = 17;
constexpr Oid bigint_type = 20;
constexpr Oid text_type = 25;
constexpr int binary_format = 1;

// Writers take turns, as they do in SQLite. The lock's number is "aimg". The settings are the
// transaction's own, so that they hold behind a pooler: a writer that hangs is cut off rather than
// keep the others out, and a commit is durable whatever the server's default.
constexpr Dialect postgres_dialect{
    .begin_reading = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
    .begin_writing = R"(
      BEGIN ISOLATION LEVEL READ COMMITTED;
      SET LOCAL idle_in_transaction_session_timeout = '20s';
      SET LOCAL lock_timeout = '25s';
      SELECT set_config('synchronous_commit', 'on', true)
        WHERE current_setting('synchronous_commit') = 'off';
      SELECT pg_advisory_xact_lock(1634299239))",
    .find_table = "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = $1",
    .position = "pg_catalog.position",
    .narrow = ""};

using Handle = std::unique_ptr<PGconn, void (*)(PGconn*)>;
using Reply = std::unique_ptr<PGresult, void (*)(PGresult*)>;

/// libpq's later lines are hints and quotations.
auto failure(std::string_view message) {
  return fail(Errc::io, fmt::format("PostgreSQL: {}", message.substr(0, message.find('\n'))));
}

/// libpq's own complaints quote the URL. And where a password has a bare `@` or `/`, it takes the
/// rest for a host, a port or a database, and would quote that.
bool is_sound(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> options{
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree};
  if (!options || !(url.starts_with("postgresql://") || url.starts_with("postgres://"))) {
    return false;
  }
  for (const PQconninfoOption* option = options.get(); option->keyword; ++option) {
    const std::string_view name = option->keyword;
    if ((name == "host" || name == "port" || name == "dbname") && option->val != nullptr &&
        std::string_view{option->val}.find('@') != std::string_view::npos) {
      return false;
    }
  }
  return true;
}

/// Parameters, as the parallel arrays that libpq takes.
struct Arguments {
  explicit Arguments(std::span<const Parameter> parameters)
      : formats(parameters.size(), binary_format) {
    for (const Parameter& parameter : parameters) {
      std::visit([&](auto value) { add(value); }, parameter);
    }
  }

  void add(std::int64_t number) {
    ByteWriter out;
    out.fixed(number);
    add(bigint_type, as_text(numbers.emplace_back(out.take())));
  }

  void add(std::string_view text) { add(text_type, text); }
  void add(ByteView bytes) { add(bytea_type, as_text(bytes)); }

  void add(Oid type, std::string_view value) {
    types.push_back(type);
    values.push_back(value.empty() ? "" : value.data());  // A null pointer would be NULL.
    sizes.push_back(static_cast<int>(value.size()));
  }

  std::vector<Oid> types;
  std::vector<const char*> values;
  std::vector<int> sizes;
  std::vector<int> formats;
  std::vector<Bytes> numbers;
};

Rows read_rows(const Reply& reply) {
  Rows rows;
  for (int index = 0; index < PQntuples(reply.get()); ++index) {
    Row& row = rows.emplace_back();
    for (int column = 0; column < PQnfields(reply.get()); ++column) {
      const std::string_view value{
          PQgetvalue(reply.get(), index, column),
          static_cast<std::size_t>(PQgetlength(reply.get(), index, column))};
      row.push_back(PQftype(reply.get(), column) == bigint_type
                        ? Cell{.number = ByteReader{as_bytes(value)}.fixed<std::int64_t>()}
                        : Cell{.bytes = std::string{value}});
    }
  }
  return rows;
}

class Postgres final : public Connection {
 public:
  explicit Postgres(Handle handle) : handle_{std::move(handle)} {}

  const Dialect& dialect() const override { return postgres_dialect; }

  /// Between transactions, a server speaks only to say goodbye.
  bool is_alive() override {
    pollfd socket{.fd = PQsocket(handle_.get()), .events = POLLIN};
    return ::poll(&socket, 1, 0) == 0;
  }

  Result<Rows> query(const std::string& sql, std::span<const Parameter> parameters) override {
    const Arguments arguments{parameters};
    return finish(PQsendQueryParams(handle_.get(), sql.c_str(), static_cast<int>(parameters.size()),
                                    arguments.types.data(), arguments.values.data(),
                                    arguments.sizes.data(), arguments.formats.data(),
                                    binary_format))
        .map(read_rows);
  }

  Result<> script(const std::string& sql) override {
    return finish(PQsendQuery(handle_.get(), sql.c_str())).map([](const Reply& /*last*/) {});
  }

 private:
  /// Gives the last reply to what was sent. PQexec would wait for ever for a server that hangs.
  Result<Reply> finish(int was_sent) {
    if (was_sent == 0) {
      return failure(PQerrorMessage(handle_.get()));
    }
    for (Reply last{nullptr, PQclear};;) {
      if (const Result<> ready = await_reply(); !ready) {
        return fail(ready.error());
      }
      Reply next{PQgetResult(handle_.get()), PQclear};
      if (!next) {
        return last;
      }
      const ExecStatusType status = PQresultStatus(next.get());
      if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
        return failure(PQresultErrorMessage(next.get()));
      }
      last = std::move(next);
    }
  }

  Result<> await_reply() {
    std::chrono::milliseconds silence{0};
    for (int unsent = 0; (unsent = PQflush(handle_.get())) >= 0;) {
      if (unsent == 0 && PQisBusy(handle_.get()) == 0) {
        return {};
      }
      pollfd socket{.fd = PQsocket(handle_.get()),
                    .events = static_cast<short>(unsent == 0 ? POLLIN : POLLIN | POLLOUT)};
      const int ready = ::poll(&socket, 1, static_cast<int>(read_interval.count()));
      silence = ready == 0 ? silence + read_interval : std::chrono::milliseconds{0};
      if (silence >= patience || (ready < 0 && errno != EINTR)) {
        return failure("the server does not answer");
      }
      if (PQconsumeInput(handle_.get()) == 0) {
        break;
      }
    }
    return failure(PQerrorMessage(handle_.get()));
  }

  Handle handle_;
};

}  // namespace

Result<ConnectionPtr> connect_postgres(const std::string& url) {
  if (!is_sound(url)) {
    return fail(Errc::invalid,
                "the database's URL is not of the form postgresql://USER:PASSWORD@HOST:PORT/NAME "
                "(in a password, write @ as %40, / as %2F and % as %25)");
  }
  // What the URL says wins over the keywords before it.
  const std::array<const char*, 4> keywords{"connect_timeout", "application_name", "dbname"};
  const std::array<const char*, 4> values{"3", "afterimage", url.c_str()};
  Handle handle{PQconnectdbParams(keywords.data(), values.data(), 1), PQfinish};
  if (PQstatus(handle.get()) != CONNECTION_OK || PQsetnonblocking(handle.get(), 1) != 0) {
    return failure(PQerrorMessage(handle.get()));
  }
  // By default, notices go to the standard error of whatever program we are part of.
  PQsetNoticeProcessor(handle.get(), [](void* /*context*/, const char* /*notice*/) {}, nullptr);
  return std::make_unique<Postgres>(std::move(handle));
}

}  // namespace afterimage::catalog
