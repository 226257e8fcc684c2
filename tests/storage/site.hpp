#pragma once

// A place for a store to keep things, on either database, and a look at it from behind.

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include <fmt/format.h>

#include <afterimage/store.hpp>

#include "catalog/database.hpp"
#include "catalog/id.hpp"
#include "support/folder.hpp"
#include "testing.hpp"

namespace afterimage::testing {

/// Where `scripts/postgres run` keeps its clusters. Null outside it.
inline const char* postgres_folder() {
  return std::getenv("AFTERIMAGE_POSTGRES");  // NOLINT(concurrency-mt-unsafe): nothing sets any.
}

/// If not, says that the test is skipped.
inline bool has_postgres() {
  if (!postgres_folder()) {
    WARN("skipped: there is no PostgreSQL outside scripts/postgres run");
  }
  return postgres_folder() != nullptr;
}

inline std::string postgres_url(const std::string& cluster, const std::string& database) {
  return fmt::format("postgresql:///{}?user=afterimage&host={}/{}", database, postgres_folder(),
                     cluster);
}

/// `action` is `start` or `crash`.
inline void control_postgres(std::string_view action, std::string_view cluster) {
  const std::string command =
      fmt::format("'{}' {} {}", AFTERIMAGE_POSTGRES_SCRIPT, action, cluster);
  REQUIRE(std::system(command.c_str()) == 0);  // NOLINT(concurrency-mt-unsafe): glibc's is safe.
}

/// Waits for something that should come about soon. False if it never does.
template <class Condition>
bool eventually(Condition condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes{1};
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) {
      return false;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds{5});
  }
  return true;
}

class Site {
 public:
  /// With SQLite.
  Site() = default;

  /// With a new database in a running PostgreSQL cluster.
  explicit Site(const std::string& cluster) {
    const std::string name = "test_" + catalog::new_id();
    REQUIRE(must(catalog::connect_postgres(postgres_url(cluster, "postgres")))
                ->script("CREATE DATABASE " + name));
    url_ = postgres_url(cluster, name);
  }

  /// `options`, but for here.
  StoreOptions place(StoreOptions options = {}) {
    options.data = data();
    options.database = url_;
    options.on_warning = [this](std::string_view warning) {
      const std::scoped_lock lock{mutex_};
      warnings_.emplace_back(warning);
    };
    return options;
  }

  Store open(StoreOptions options = {}) { return must(Store::open(place(std::move(options)))); }

  catalog::Rows sql(const std::string& statement,
                    const std::vector<catalog::Parameter>& parameters = {}) const {
    const catalog::ConnectionPtr connection =
        must(url_.empty() ? catalog::connect_sqlite(data() / "catalog.db")
                          : catalog::connect_postgres(url_));
    return must(connection->query(statement, parameters));
  }

  /// `rows` is a table, and perhaps a condition.
  std::int64_t count(const std::string& rows) const {
    return sql("SELECT count(*) FROM " + rows).front().front().number;
  }

  /// How many recordings are in the pending folder.
  std::ptrdiff_t waiting() const {
    return std::ranges::count_if(
        std::filesystem::directory_iterator{data() / "pending"},
        [](const auto& file) { return file.path().extension() == ".aimg"; });
  }

  std::vector<std::string> warnings() const {
    const std::scoped_lock lock{mutex_};
    return warnings_;
  }

  std::filesystem::path data() const { return folder_ / "data"; }
  std::filesystem::path pending(const std::string& id) const {
    return data() / "pending" / (id + ".aimg");
  }
  std::filesystem::path scratch(std::string_view name) const { return folder_ / name; }

 private:
  Folder folder_;
  std::string url_;
  mutable std::mutex mutex_;
  std::vector<std::string> warnings_;
};

}  // namespace afterimage::testing

/// Defines a test that is run once for each database, with a `Site& site`.
#define STORE_TEST(name) STORE_TEST_AS(name, INTERNAL_CATCH_UNIQUE_NAME(store_test_))
#define STORE_TEST_AS(name, function) \
  void function(Site& site);          \
  TEST_CASE(name " (SQLite)") {       \
    Site site;                        \
    function(site);                   \
  }                                   \
  TEST_CASE(name " (PostgreSQL)") {   \
    if (has_postgres()) {             \
      Site site{"main"};              \
      function(site);                 \
    }                                 \
  }                                   \
  void function(Site& site)
