#include "api/push.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "api/mirror.hpp"
#include "api/values.hpp"

namespace afterimage::api {
namespace {

bool has_state(const plugin::Changes& changes) {
  const auto is_stated = [](const plugin::Body& body) {
    return body.has_actor() || body.has_sample() || body.gone();
  };
  return changes.has_dimension() || !changes.sections().empty() || !changes.blocks().empty() ||
         std::ranges::any_of(changes.bodies(), is_stated);
}

/// Ground is left out, since the mirror has limits of its own for that.
Outcome<> reserve_room(const plugin::Push& push, Game& game) {
  std::size_t bytes = push.ByteSizeLong();
  int items = 0;
  for (const plugin::Changes& changes : push.worlds()) {
    items += changes.blocks_size() + changes.bodies_size() + changes.marks_size();
    for (const plugin::Section& section : changes.sections()) {
      bytes -= static_cast<std::size_t>(section.GetCachedSize());
    }
  }
  return game.reserve(bytes, static_cast<std::size_t>(items));
}

/// One push on its way into a feed.
class Writing {
 public:
  Writing(const plugin::Push& push, Game& game, Game::Member from)
      : push_{&push}, game_{&game}, feed_{&game.feed()}, from_{from} {}

  Outcome<> run() && {
    if (allow(reserve_room(*push_, *game_))) {
      write_changes();
    }
    if (push_->has_tick()) {
      allow(game_->close_tick(from_, Tick{push_->tick()}));
    }
    return std::move(outcome_);
  }

 private:
  template <class Expected>
  bool allow(const Expected& result) {
    if (!result && outcome_) {
      outcome_ = refuse(result.error());
    }
    return result.has_value();
  }

  // Every actor comes first, since a track or a mark may name one that is in a later world.
  void write_changes() {
    std::vector<std::pair<const plugin::Changes*, WorldId>> worlds;
    for (const plugin::Changes& changes : push_->worlds()) {
      const Outcome<WorldId> world =
          game_->world(changes.world(),
                       changes.has_dimension() ? std::optional{changes.dimension()} : std::nullopt);
      if (allow(world)) {
        worlds.emplace_back(&changes, *world);
        write_state(changes, *world);
      }
    }
    for (const auto& [changes, world] : worlds) {
      for (const plugin::Body& body : changes->bodies()) {
        write_tracks(body);
      }
      write_tracks(changes->tracks(), world);
      for (const plugin::Mark& mark : changes->marks()) {
        write_mark(mark, world);
      }
    }
    if (!game_->terms().clocked && (push_->has_tps() || push_->has_mspt())) {
      for (const auto& [name, world] : game_->worlds()) {
        write_pace(world);
      }
    }
  }

  void write_state(const plugin::Changes& changes, WorldId world) {
    Mirror* mirror = game_->mirror();
    if (mirror == nullptr) {
      return;
    }
    for (const plugin::Section& section : changes.sections()) {
      allow(mirror->write(section, world));
    }
    for (const plugin::BlockChange& change : changes.blocks()) {
      allow(mirror->write(change, world));
    }
    for (const plugin::Body& body : changes.bodies()) {
      allow(mirror->write(body, world, from_));
    }
  }

  void write_tracks(const plugin::Body& body) {
    if (body.tracks().empty() && !game_->terms().clocked) {
      return;
    }
    const Result<Uuid> uuid = read_uuid(body.uuid());
    if (const std::optional<ActorId> id = allow(uuid) ? feed_->find(*uuid) : std::nullopt) {
      write_tracks(body.tracks(), *id);
      if (game_->terms().clocked) {
        write_pace(*id);
      }
    } else if (!body.gone()) {
      miss("a track", body.uuid());
    }
  }

  void write_tracks(const google::protobuf::RepeatedPtrField<plugin::Track>& tracks, auto owner) {
    for (const plugin::Track& track : tracks) {
      if (const Result<Value<ActorId>> value = read(track, *feed_); allow(value)) {
        feed_->set(owner, track.name(), *value);
      }
    }
  }

  void write_pace(auto owner) {
    if (push_->has_tps() && std::isfinite(push_->tps())) {
      feed_->set(owner, tracks::tps, push_->tps());
    }
    if (push_->has_mspt() && std::isfinite(push_->mspt())) {
      feed_->set(owner, tracks::mspt, push_->mspt());
    }
  }

  void write_mark(const plugin::Mark& message, WorldId world) {
    Result<Mark> mark = read(message, *feed_);
    if (!allow(mark)) {
      return;
    }
    // With its actor left out, a hidden player's chat would be kept as the server's.
    if (!mark->actor && !message.actor().empty()) {
      miss("a mark", message.actor());
      return;
    }
    feed_->mark(*std::move(mark), world);
  }

  void miss(const std::string& what, const std::string& uuid) {
    allow(Outcome<>{refuse(Failure::NOT_FOUND, what + " is of actor " + uuid.substr(0, 80) +
                                                   ", who is not in the feed")});
  }

  const plugin::Push* push_;
  Game* game_;
  Feed* feed_;
  Game::Member from_;
  Outcome<> outcome_;
};

}  // namespace

Outcome<> apply(const plugin::Push& push, Game& game, Game::Member from) {
  if (game.mirror() == nullptr && (push.has_tick() || push.has_tps() || push.has_mspt() ||
                                   std::ranges::any_of(push.worlds(), has_state))) {
    return refuse(Failure::INVALID,
                  "the proxy's feed takes only tracks and marks: to push the rest, name a feed of "
                  "your own in the hello");
  }
  return Writing{push, game, from}.run();
}

}  // namespace afterimage::api
