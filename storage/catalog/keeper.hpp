#pragma once

#include <chrono>
#include <string>
#include <vector>

#include <afterimage/store.hpp>

#include "catalog/catalog.hpp"
#include "catalog/pending.hpp"

namespace afterimage::catalog {

/// What a store's worker does: it sees that each recording reaches the catalog, by way of the
/// pending folder if need be, and that old ones leave it. For one thread at a time.
class Keeper {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Keeper(StoreOptions options);
  Keeper(const Keeper&) = delete;
  Keeper& operator=(const Keeper&) = delete;

  /// Fails only for what waiting will not mend.
  [[nodiscard]] Result<> open();

  [[nodiscard]] Result<Receipt> save(const Replay& replay);
  [[nodiscard]] Result<Receipt> keep(const Bytes& file);

  /// Takes in all that is waiting.
  void sweep();
  /// Does one short piece of whatever is due, and says when to call again.
  Clock::time_point tend();

  Catalog& catalog() { return catalog_; }
  /// The catalog, once this recording has been taken in if it was waiting.
  Catalog& catalog_with(const std::string& id);

  // Any thread may call these three.
  const Location& location() const { return catalog_.location(); }
  const std::string& server() const { return options_.server; }
  Key key() const { return options_.key; }

 private:
  void take_in_one();
  /// Warns when the database starts to fail, and not again until it has worked.
  bool note(const Result<>& outcome);

  StoreOptions options_;
  Catalog catalog_;
  Pending pending_;
  std::vector<std::string> backlog_;
  Clock::time_point next_sweep_;
  Clock::time_point next_prune_;
  bool failing_ = false;
};

}  // namespace afterimage::catalog
