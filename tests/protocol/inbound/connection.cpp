#include "connection.hpp"

#include <algorithm>
#include <limits>

#include <afterimage/playback.hpp>

#include "testing.hpp"

namespace afterimage::testing {
namespace {

class TrackSink : public Sink {
 public:
  std::map<std::pair<ActorIndex, std::string>, std::string> tracks;

  void spawn(ActorIndex /*index*/, const Actor& /*actor*/, const Sample& /*sample*/) override {}
  void move(ActorIndex /*index*/, const Sample& /*sample*/, bool /*teleported*/) override {}
  void despawn(ActorIndex /*index*/) override {}

  void track(std::optional<ActorIndex> owner, std::string_view name,
             const Value<ActorIndex>& value) override {
    const std::string_view other = std::holds_alternative<ActorIndex>(value) ? "actor" : "";
    const auto* text = std::get_if<std::string_view>(&value);
    if (owner) {
      tracks[{*owner, std::string{name}}] = text ? *text : other;
    }
  }
};

}  // namespace

std::optional<double> number_in(const Replay& replay, std::optional<ActorIndex> owner,
                                std::string_view track, int tick) {
  const Value<ActorIndex> value = must(replay.last(track, owner, Tick{tick}));
  const double* number = std::get_if<double>(&value);
  return number ? std::optional{*number} : std::nullopt;
}

Connection::Connection(int protocol) : Packets{protocol}, decoder_{version(), realm_} {
  for (const Bytes& bytes : joining()) {
    send(bytes);
  }
  REQUIRE(decoder_.arrival());
  recorder_.emplace(feed_, Anchor{{}, decoder_.arrival()->anchor.world});
  must(recorder_->watch(std::numeric_limits<double>::infinity()));
}

void Connection::add_player(int entity, const char* name, Vec3 at) {
  send(listing(entity, name));
  send(spawn(entity, "player", at));
}

void Connection::tick() {
  must(realm_.commit(tick_));
  ++tick_;
}

void Connection::wait(int ticks) {
  for (; ticks > 0; --ticks) {
    tick();
  }
}

std::string Connection::block_at(BlockPos at) const {
  return std::string{feed_.block_at(at, decoder_.arrival().value().anchor.world).value_or("none")};
}

const Replay& Connection::replay() {
  if (!replay_) {
    tick();
    replay_ = must(recorder_->stop());
  }
  return *replay_;
}

ActorIndex Connection::index(int entity) {
  const auto actors = replay().actors();
  const auto found = std::ranges::find(actors, uuid_of(entity), &Actor::uuid);
  REQUIRE(found != actors.end());
  return static_cast<ActorIndex>(found - actors.begin());
}

std::optional<Sample> Connection::sample(int entity, int tick) {
  return must(replay().sample(index(entity), Tick{tick}));
}

std::string Connection::track(int entity, std::string_view name, int tick) {
  TrackSink sink;
  Playback playback{replay(), sink};
  must(playback.seek(Tick{tick}));
  return sink.tracks[{index(entity), std::string{name}}];
}

std::vector<RecordedMark> Connection::marks() {
  return must(replay().marks(replay().first_tick(), replay().last_tick()));
}

Kinds Connection::mark_kinds() {
  Kinds kinds;
  for (const RecordedMark& mark : marks()) {
    kinds.push_back(mark.kind);
  }
  return kinds;
}

}  // namespace afterimage::testing
