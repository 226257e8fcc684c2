#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "feed_state.hpp"
#include "tape.hpp"

namespace afterimage {

/// The actors of a feed that one recorder is taking down, and the copying of them to its tape.
class Cast {
 public:
  /// `feed` and `tape` must outlive it.
  Cast(const FeedState& feed, Tape& tape, std::size_t room)
      : feed_{&feed}, tape_{&tape}, room_{room} {}

  /// A followed actor keeps its place while it is away. False if there is no room.
  bool follow(const FeedState::Body& body) { return admit(body, true); }

  /// Takes up the actors that `wanted(body)` picks, the oldest first while there is room.
  template <class Wanted>
  void take_up(Wanted wanted) {
    arrivals_.clear();
    for (const FeedState::Body& body : feed_->bodies) {
      if (body.is_there() && !is_seated(body) && wanted(body) &&
          !members_.contains(body.actor->uuid)) {
        arrivals_.push_back(&body);
      }
    }
    admit_arrivals();
  }

  /// Calls `visit(body)` for each member who is there in `world`.
  template <class Visit>
  void for_each_in(WorldId world, Visit visit) const {
    for (const auto& [uuid, member] : members_) {
      if (const auto* body = body_of(uuid, member);
          body && body->is_there() && body->world == world) {
        visit(*body);
      }
    }
  }

  /// Writes the open tick: the members who are in `world`, and that world's tracks.
  void write(WorldId world);
  /// Frees the places of those who were only taken up, and have left the feed or `world`.
  void release(WorldId world);

  std::optional<ActorIndex> index_of(std::optional<ActorId> id) const;

 private:
  struct Member {
    ActorIndex index{};
    ActorId id;  // As of the last tick. It has another if it has left the feed and returned.
    bool followed = false;
    bool in_step = false;  // The tape has its description and tracks.
  };

  // These two spare a look-up by UUID for each body at each tick.
  const FeedState::Body* body_of(const Uuid& uuid, const Member& member) const {
    const FeedState::Body* body = feed_->find(member.id);
    return body != nullptr ? body : feed_->find(uuid);
  }
  /// If so, it is a member. One that became a member in this tick is not seated yet.
  bool is_seated(const FeedState::Body& body) const {
    return body.id.slot < seated_.size() && seated_[body.id.slot] == body.id;
  }

  bool admit(const FeedState::Body& body, bool followed);
  void admit_arrivals();
  /// False if a track names an actor, since that one may come and go without the track changing.
  bool copy(const Tracks& tracks, std::optional<ActorIndex> owner);

  const FeedState* feed_;
  Tape* tape_;
  std::size_t room_;
  std::map<Uuid, Member> members_;
  std::vector<ActorId> seated_;  // By slot.
  std::set<Uuid> turned_away_;
  std::vector<const FeedState::Body*> arrivals_;
  std::optional<WorldId> world_;
};

}  // namespace afterimage
