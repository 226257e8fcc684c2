#include "catalog/catalog.hpp"

#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "catalog/schema.hpp"
#include "catalog/statements.hpp"
#include "container.hpp"
#include "disk.hpp"

namespace afterimage::catalog {
namespace {

Result<ConnectionPtr> connect_to(const Location& location) {
  if (!location.database.empty()) {
    return connect_postgres(location.database);
  }
  return make_folder(location.data).and_then([&] {
    return connect_sqlite(location.sqlite_file());
  });
}

/// Fails the transaction if there is none.
Entry select_entry(Transaction& transaction, const std::string& id) {
  std::vector<Entry> entries = select_entries(transaction, {.id = id});
  if (entries.empty()) {
    transaction.reject(Errc::invalid, "the catalog has no recording " + id);
    return {};
  }
  return std::move(entries.front());
}

}  // namespace

Result<> make_folder(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) {
    return fail(Errc::io, fmt::format("{}: cannot create: {}", path.string(), error.message()));
  }
  return {};
}

Result<> Catalog::connect() {
  if (connection_) {
    return {};
  }
  return connecting_.attempt([&] {
    return connect_to(location_).and_then([&](ConnectionPtr&& connection) {
      return migrate(*connection).map([&] { connection_ = std::move(connection); });
    });
  });
}

Result<> Catalog::transact(Access access, const std::function<void(Transaction&)>& work) {
  // The server may have restarted since the connection was last used.
  if (connection_ && !connection_->is_alive()) {
    connection_.reset();
  }
  return connect().and_then([&] {
    // It is ours again only if it is known to be in no transaction.
    ConnectionPtr connection = std::move(connection_);
    Transaction transaction{*connection, access};
    check_schema(transaction);
    work(transaction);
    Result<> done = transaction.commit();
    if (done || (done.error().code != Errc::io && connection->script("ROLLBACK"))) {
      connection_ = std::move(connection);
    }
    return done;
  });
}

Result<> Catalog::put(const Deposit& deposit) {
  return putting_.attempt([&] {
    return transact(Access::write, [&](Transaction& transaction) { insert(transaction, deposit); });
  });
}

Result<std::vector<Entry>> Catalog::find(const Search& search) {
  std::vector<Entry> entries;
  const auto select = [&](Transaction& transaction) {
    entries = select_entries(transaction, search);
  };
  return transact(Access::read, select).map([&] { return std::move(entries); });
}

Result<std::pair<Entry, Exported>> Catalog::read(const std::string& id) {
  Entry entry;
  Parts parts;
  const auto select = [&](Transaction& transaction) {
    entry = select_entry(transaction, id);
    parts = select_parts(transaction, id);
  };
  return transact(Access::read, select)
      .and_then([&] { return join(parts).map_error(naming(id)); })
      .and_then([&](Exported&& file) -> Result<std::pair<Entry, Exported>> {
        if (to_hex(ByteView{file.bytes}.last(sizeof(Sha256))) != entry.digest) {
          return fail(Errc::corrupt, id + ": the stored file is not the one that was listed");
        }
        return std::pair{std::move(entry), std::move(file)};
      });
}

Result<Fetched> Catalog::fetch(const std::string& id, Key key) {
  return read(id).and_then([&](std::pair<Entry, Exported>&& found) {
    Exported& file = found.second;
    const SourcePtr source = source_of(std::move(file.bytes));
    Result<Container> container = open_container(source, key);
    if (!container && !key.empty()) {
      file.warnings.emplace_back("it is not signed with this server's key");
      container = open_container(source, {});
    }
    return container.map([&](const Container& opened) {
      return Fetched{std::move(found.first), opened.replay, std::move(file.warnings)};
    });
  });
}

Result<Exported> Catalog::fetch_bytes(const std::string& id) {
  return read(id).map([](std::pair<Entry, Exported>&& found) { return std::move(found.second); });
}

Result<> Catalog::set(const std::string& id, Flag flag, bool value) {
  return transact(Access::write, [&](Transaction& transaction) {
    select_entry(transaction, id);
    transaction.query(flag == Flag::pinned ? "UPDATE recordings SET pinned = $1 WHERE id = $2"
                                           : "UPDATE recordings SET shared = $1 WHERE id = $2",
                      {value, id});
  });
}

Result<> Catalog::remove(const std::string& id) {
  return transact(Access::write, [&](Transaction& transaction) {
    if (select_entry(transaction, id).pinned) {
      transaction.reject(Errc::invalid, id + " is pinned: unpin it first");
    }
    Pruned removed;
    erase(transaction, id, removed);
  });
}

Result<Pruned> Catalog::prune(const Retention& retention, UtcTime now) {
  Pruned pruned;
  Result<> done = transact(
      Access::write, [&](Transaction& transaction) { erase_unused_sections(transaction, pruned); });
  for (bool more = true; done && more;) {
    done = transact(Access::write, [&](Transaction& transaction) {
      more = erase_oldest(transaction, retention, now, pruned);
    });
  }
  return done.map([&] { return pruned; });
}

}  // namespace afterimage::catalog
