#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>
#include <afterimage/store.hpp>

#include "minecraft/live/chunk_pool.hpp"
#include "viewing/loader.hpp"

namespace afterimage {
struct Settings;
}

namespace afterimage::viewing {

class Performance;
class Viewer;

/// A recording that is ready to be watched.
struct Show {
  std::string id;
  Replay replay;
  BlockPos anchor;                  ///< Where it is played on a stage.
  BlockPos middle;                  ///< Of where its first scene was recorded.
  std::vector<std::string> labels;  ///< Of its actors, for commands.
  std::string warning;              ///< For each viewer, if the catalog had one.

  const std::string& label(ActorIndex actor) const {
    return labels[static_cast<std::size_t>(actor)];
  }
};

using ShowPtr = std::shared_ptr<const Show>;

/// For any replay, whether or not a catalog has it. `id` is only what viewers are told. Any
/// thread may call it.
[[nodiscard]] Result<ShowPtr> make_show(const std::string& id, const Replay& replay);
[[nodiscard]] Result<ShowPtr> make_show(const Fetched& fetched);

/// Who a viewer is.
struct Patron {
  Uuid uuid;  ///< What their server, and so its plugins and recordings, know them by.
  std::string name;
  /// What the login vouched for, which differs in front of an offline server.
  Uuid verified = uuid;
};

/// What there is to watch, who may watch it, and who is here. Recordings that are added are for
/// anyone, and the catalog is not.
class Programme {
 public:
  Programme() = default;
  /// `catalog` may be null, and otherwise must outlive it.
  Programme(const Settings& settings, Store* catalog);

  /// Puts on a recording for anyone. Its id is `name`, and a number if that is taken.
  [[nodiscard]] Result<> add(std::string_view name, const Replay& replay);
  const std::vector<ShowPtr>& shows() const { return shows_; }

  /// Null if there is none.
  Store* catalog() { return catalog_; }
  /// One of the catalog's, if somebody is watching it, so that a crowd shares one copy.
  ShowPtr running(const std::string& id) const;
  /// Makes one of the catalog's so. If it is running already, that copy is given.
  ShowPtr put_on(ShowPtr show);

  bool is_staff(const Patron& patron) const;
  /// They are staff until each grant is revoked. Those whom the settings name always are.
  void grant_staff(Uuid player) { appointed_.insert(player); }
  void revoke_staff(Uuid player) { appointed_.extract(player); }
  /// A search for no more than `patron` may watch.
  Search search_as(const Patron& patron) const;

  /// Null unless that player is in a world, here or through the proxy. Do not keep it.
  Viewer* viewer(Uuid player) const;
  /// The same by name, in any case.
  Viewer* viewer_named(std::string_view name) const;
  /// How many are watching something.
  std::size_t watching() const;
  std::vector<std::string> names_present() const;

  /// Every 50 ms: answers each viewer, and then plays each performance once.
  void tick();

  /// For the seats, which keep each player's chunks.
  minecraft::live::ChunkPool& chunk_pool() { return chunk_pool_; }
  Loader& loader() { return *loader_; }

 private:
  friend class Viewer;  // Each is in `present_` for as long as it lives.

  std::vector<ShowPtr> shows_;
  Store* catalog_ = nullptr;
  std::map<std::string, std::weak_ptr<const Show>> running_;

  std::vector<std::string> staff_;  // Names and UUIDs.
  std::multiset<Uuid> appointed_;
  bool own_captures_ = false;

  std::vector<Viewer*> present_;                       // In order of arrival.
  std::vector<std::shared_ptr<Performance>> playing_;  // Only during a tick.
  minecraft::live::ChunkPool chunk_pool_;
  std::unique_ptr<Loader> loader_ = std::make_unique<Loader>();
};

}  // namespace afterimage::viewing
