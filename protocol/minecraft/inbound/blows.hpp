#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <afterimage/feed.hpp>

namespace afterimage::minecraft::inbound {

/// The hits and deaths of one tick, in order. A server tells of one hit in several packets, so they
/// are gathered here and reach the feed as one mark of each kind.
class Blows {
 public:
  /// `cause` is who is to blame, and `by_hand` says that they struck the victim themselves.
  void damage(std::optional<ActorId> victim, std::optional<ActorId> cause, std::string_view type,
              bool by_hand);
  /// A hurt of no known cause, unless this tick has told of one already.
  void flinch(ActorId victim);
  /// Says that the attack on `victim` was of this `marks::Hit` kind.
  void qualify(ActorId victim, int hit);

  void death(ActorId victim, std::optional<ActorId> killer);
  /// Gives this tick's death of `victim` its message.
  void explain_death(ActorId victim, std::string message);
  void respawn(ActorId actor);

  std::span<const Mark> gathered() const { return marks_; }
  void end_tick(Feed& feed, WorldId world);

 private:
  std::vector<Mark> marks_;
  // Where in `marks_` each victim's latest are.
  std::map<ActorId, std::size_t> hurts_;
  std::map<ActorId, std::size_t> attacks_;
};

}  // namespace afterimage::minecraft::inbound
