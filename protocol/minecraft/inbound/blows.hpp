#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <afterimage/feed.hpp>

namespace afterimage::minecraft::inbound {

/// The hits and deaths of one tick, in order. A server tells of one hit in several packets, so they
/// are gathered here and reach the feed as one mark of each kind.
class Blows {
 public:
  /// `cause` is who is to blame, and `struck_from` is where they stood if they struck by hand.
  void damage(std::optional<ActorId> victim, std::optional<ActorId> cause, std::string_view type,
              std::optional<Vec3> struck_from);
  /// A hurt of no known cause, unless this tick has told of one already.
  void flinch(ActorId victim);
  /// Says that the attack on `victim` was of this `marks::Hit` kind.
  void qualify(ActorId victim, int hit);
  /// The same for the attacks of whoever stood here. A sweep is told of only by its sound.
  void qualify(Vec3 attacker, int hit);

  void death(ActorId victim, std::optional<ActorId> killer);
  /// Gives this tick's death of `victim` its message.
  void explain_death(ActorId victim, std::string message);
  void respawn(ActorId actor);

  std::span<const Mark> gathered() const { return marks_; }
  void end_tick(Feed& feed, WorldId world);

 private:
  void qualify_by_place(Vec3 place, int hit);

  std::vector<Mark> marks_;
  // Where in `marks_` each victim's latest are.
  std::map<ActorId, std::size_t> hurts_;
  std::map<ActorId, std::size_t> attacks_;
  std::map<ActorId, Vec3> attackers_;
  std::vector<std::pair<Vec3, int>> heard_;
};

}  // namespace afterimage::minecraft::inbound
