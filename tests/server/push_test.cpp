// What a push writes that no command prints. The rest is in tests/interop/api-*.test.mjs.

#include "api/push.hpp"

#include <string>

#include "server/bare_venue.hpp"
#include "support/folder.hpp"
#include "testing.hpp"

namespace afterimage::api {
namespace {

using testing::must;

constexpr Game::Member pusher{1};
constexpr auto ann = "00000000-0000-4000-8000-000000000001";
constexpr auto bob = "00000000-0000-4000-8000-000000000002";
constexpr ActorIndex first{0};
constexpr ActorIndex second{1};

/// A pushed game, and a recorder of all that is in its overworld.
struct Site {
  explicit Site(bool clocked) : game{with_store(), {.name = "arena", .clocked = clocked}} {
    must(recorder.watch(100));
  }

  Venue& with_store() {
    venue.store = &store;
    return venue;
  }

  testing::Folder folder;
  Store store = must(Store::open({.data = folder.path()}));
  testing::BareVenue venue;
  Game game;
  Recorder recorder = game.feed().record({{}, *game.world("")});
};

plugin::Body& arrive(plugin::Push& push, const std::string& uuid) {
  plugin::Body& body = *push.add_worlds()->add_bodies();
  body.set_uuid(uuid);
  body.mutable_actor();
  body.mutable_sample();
  return body;
}

Value<ActorIndex> track(const Replay& replay, std::string_view name,
                        std::optional<ActorIndex> owner) {
  return must(replay.last(name, owner, replay.last_tick()));
}

TEST_CASE("each region of a clocked feed gives its own actors its TPS") {
  Site site{true};
  for (const auto& [uuid, tps] : {std::pair{ann, 20.0}, std::pair{bob, 7.5}}) {
    plugin::Push push;
    arrive(push, uuid);
    push.set_tps(tps);
    push.set_mspt(1000 / tps);
    REQUIRE(apply(push, site.game, pusher));
  }
  site.game.tick();

  const Replay replay = must(site.recorder.stop());
  CHECK(track(replay, tracks::tps, first) == Value<ActorIndex>{20.0});
  CHECK(track(replay, tracks::mspt, first) == Value<ActorIndex>{50.0});
  CHECK(track(replay, tracks::tps, second) == Value<ActorIndex>{7.5});
  CHECK(track(replay, tracks::tps, {}) == Value<ActorIndex>{});
}

TEST_CASE("a push gives its worlds its TPS, and a track may name an actor that comes later in it") {
  Site site{false};
  plugin::Push push;
  plugin::Track& mount = *arrive(push, ann).add_tracks();
  mount.set_name("mount");
  mount.set_actor(bob);
  plugin::Sample& sample = *arrive(push, bob).mutable_sample();
  sample.set_pose(plugin::Sample::GLIDING);
  sample.set_head_yaw(90);
  sample.set_burning(true);
  sample.set_off_hand(true);
  push.set_tps(19.5);
  push.set_tick(7);
  REQUIRE(apply(push, site.game, pusher));

  const Replay replay = must(site.recorder.stop());
  CHECK(track(replay, tracks::tps, {}) == Value<ActorIndex>{19.5});
  CHECK(track(replay, tracks::mount, first) == Value<ActorIndex>{second});
  CHECK(
      must(replay.sample(second, Tick{7})) ==
      Sample{.head_yaw = 90, .pose = Pose::gliding, .flags = {.burning = true, .off_hand = true}});
}

TEST_CASE("changes that no tick closes are refused at a limit, until one does") {
  Site site{false};
  REQUIRE(site.game.reserve(std::size_t{256} << 20, 0));
  plugin::Push push;
  arrive(push, ann);
  push.set_tick(1);
  const Outcome<> refused = apply(push, site.game, pusher);
  REQUIRE(!refused);
  CHECK(refused.error().code == Failure::LIMIT);
  CHECK(!site.game.feed().find(*Uuid::parse(ann)));

  push.set_tick(2);
  CHECK(apply(push, site.game, pusher));
  CHECK(site.game.feed().find(*Uuid::parse(ann)));
}

TEST_CASE("ground takes none of the room of the changes that wait for a tick") {
  Site site{false};
  REQUIRE(site.game.reserve((std::size_t{256} << 20) - 1000, 0));
  plugin::Push ground;
  plugin::Section& section = *ground.add_worlds()->add_sections();
  section.add_palette("minecraft:stone");
  section.mutable_cells()->Resize(Section::volume, 0);
  CHECK(apply(ground, site.game, pusher));
  CHECK(apply(ground, site.game, pusher));
  CHECK(site.game.feed().block_at({}, *site.game.world("")) == "minecraft:stone");

  plugin::Push actors;
  arrive(actors, ann);
  CHECK(apply(actors, site.game, pusher));
}

TEST_CASE("a new timekeeper's ticks are shifted to follow on, unless they already do") {
  const auto [its_first, last] = GENERATE(
      table<std::int64_t, std::int64_t>({{0, 102}, {100, 102}, {140, 141}, {5'000'000, 102}}));
  constexpr Game::Member successor{2};
  Site site{false};
  REQUIRE(site.game.close_tick(pusher, Tick{100}));
  site.game.leave(pusher);
  REQUIRE(site.game.close_tick(successor, Tick{its_first}));
  REQUIRE(site.game.close_tick(successor, Tick{its_first + 1}));

  CHECK(site.recorder.recording());
  CHECK(must(site.recorder.stop()).last_tick() == Tick{last});
}

}  // namespace
}  // namespace afterimage::api
