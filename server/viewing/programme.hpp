#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>
#include <afterimage/store.hpp>

namespace afterimage::viewing {

/// A recording that is ready to be watched.
struct Show {
  std::string id;
  Replay replay;
  BlockPos anchor;                  ///< Where it is played.
  std::vector<std::string> labels;  ///< Of its actors, for commands.
  std::string warning;              ///< For each viewer, if the catalog had one.
};

using ShowPtr = std::shared_ptr<const Show>;

/// What a theatre has to offer: recordings that are for anyone, and a catalog that is not.
class Programme {
 public:
  Programme() = default;
  Programme(Store catalog, std::set<Uuid> staff)
      : catalog_{std::move(catalog)}, staff_{std::move(staff)} {}

  /// Puts on a recording for anyone. Its id is `name`, and a number if that is taken.
  [[nodiscard]] Result<> add(std::string_view name, const Replay& replay);
  const std::vector<ShowPtr>& shows() const { return shows_; }

  /// Null if there is none.
  Store* catalog() { return catalog_ ? &*catalog_ : nullptr; }
  bool is_staff(Uuid viewer) const { return staff_.contains(viewer); }
  /// A search for no more than `viewer` may watch.
  Search search_as(Uuid viewer) const;

  /// One of the catalog's, if somebody is watching it, so that a crowd shares one copy.
  ShowPtr running(const std::string& id) const;
  [[nodiscard]] Result<ShowPtr> run(const Fetched& fetched);

 private:
  std::vector<ShowPtr> shows_;
  std::optional<Store> catalog_;
  std::set<Uuid> staff_;
  std::map<std::string, std::weak_ptr<const Show>> running_;
};

}  // namespace afterimage::viewing
