#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <afterimage/entry.hpp>
#include <afterimage/file.hpp>

#include "catalog/backoff.hpp"
#include "catalog/deposit.hpp"
#include "catalog/transaction.hpp"

namespace afterimage::catalog {

/// Where a catalog is.
struct Location {
  std::filesystem::path data = "afterimage-data";
  std::string database;  ///< A PostgreSQL URL. Empty for SQLite, in the data folder.

  std::filesystem::path sqlite_file() const { return data / "catalog.db"; }
  std::filesystem::path pending_folder() const { return data / "pending"; }
  std::filesystem::path pending_file(const std::string& id) const {
    return pending_folder() / (id + ".aimg");
  }
};

/// With its parents. One that is there already is no error.
[[nodiscard]] Result<> make_folder(const std::filesystem::path& path);

enum class Flag { pinned, shared };

/// The recordings in one database. It is for one thread at a time, and every call waits for the
/// database, connecting first if need be. Other processes may use the same database meanwhile.
class Catalog {
 public:
  explicit Catalog(Location location) : location_{std::move(location)} {}

  /// Any thread may call this one.
  const Location& location() const { return location_; }

  /// Makes the data folder and the tables if they are missing.
  [[nodiscard]] Result<> connect();

  /// It is on the database's disk when this returns. A stored section that differs from the
  /// deposit's is replaced, which heals it. Putting the same deposit again does no more than that.
  [[nodiscard]] Result<> put(const Deposit& deposit);

  [[nodiscard]] Result<std::vector<Entry>> find(const Search& search);
  /// With a key, a recording that it did not sign comes with a warning.
  [[nodiscard]] Result<Fetched> fetch(const std::string& id, Key key);
  [[nodiscard]] Result<Exported> fetch_bytes(const std::string& id);

  [[nodiscard]] Result<> set(const std::string& id, Flag flag, bool value);
  /// Its sections go too, unless another recording has them. Refuses one that is pinned.
  [[nodiscard]] Result<> remove(const std::string& id);
  [[nodiscard]] Result<Pruned> prune(const Retention& retention, UtcTime now);

 private:
  Result<> transact(Access access, const std::function<void(Transaction&)>& work);
  Result<std::pair<Entry, Exported>> read(const std::string& id);

  Location location_;
  ConnectionPtr connection_;
  Backoff connecting_;
  Backoff putting_;
};

}  // namespace afterimage::catalog
