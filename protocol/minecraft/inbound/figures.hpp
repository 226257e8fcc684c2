#pragma once

#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <afterimage/feed.hpp>

#include "hashing.hpp"
#include "minecraft/inbound/body.hpp"

namespace afterimage::minecraft::inbound {

/// One entity, however many clients have it: an actor of the feed.
struct Figure {
  Uuid uuid;
  ActorId id;
  /// The first speaks for it: the player's own, or else the one that has had it in sight longest.
  /// The others keep up, so that any of them can take over.
  std::vector<Body*> bodies;
  std::optional<std::string> quit;  ///< Why its player left, for when the last body goes.

  // What the feed has been told.
  WorldId world{};
  Equipment equipment;
  Traits::Tracks traits;
  std::optional<ActorId> mount;
  bool first_hand = false;

  bool fresh = true;
  bool handed_over = false;  ///< Its bodies changed places in this tick.
  bool changed = false;
};

/// Merges the bodies of all clients by UUID. A body changes many times in a tick, and the feed
/// hears of its figure once.
class Figures {
 public:
  using OnPlayer = std::function<void(const Actor& player)>;

  /// `on_player` hears of each named player as they arrive, and whenever the feed is told who they
  /// are.
  Figures(Feed& feed, OnPlayer on_player) : feed_{&feed}, on_player_{std::move(on_player)} {}

  /// `body` must stay where it is until it has left.
  void join(Body& body);
  void leave(Body& body);
  void touch(Figure& figure);

  /// One that lost its last body in this tick is still found.
  Figure* find(const Uuid& uuid);

  /// Writes what changed to the feed.
  void end_tick();

 private:
  void write_identity(Figure& figure);
  void introduce(const Actor& actor) const;
  void write_equipment(Figure& figure);
  void write_traits(Figure& figure);
  void write_mount(Figure& figure);
  void remove(const Figure& figure);

  Feed* feed_;
  OnPlayer on_player_;
  std::unordered_map<Uuid, Figure, Hash> figures_;
  std::vector<Figure*> changed_;
};

}  // namespace afterimage::minecraft::inbound
