#include "diff/difference.hpp"

#include <fmt/format.h>

#include <afterimage/channel.hpp>

#include "bytes.hpp"
#include "support/games.hpp"
#include "testing.hpp"

namespace afterimage::testing {
namespace {

using diff::Extent;

/// What a game does differently at tick 7.
struct Twist {
  Feed& feed;
  Channel& channel;
  ActorId ann;
  ActorId bob;
  Sample& bobs;
};

struct Variant {
  std::function<void(Twist)> twist;
  RecorderOptions options;
  BlockPos anchor;
  std::int64_t first = 0;
  std::int64_t last = 12;
  bool bob_first = false;
  bool with_channel = true;
};

Replay match(const Variant& variant = {}) {
  Feed feed;
  Channel channel{feed, "inputs", {[](Channel& self) { self.write(0, as_bytes("state")); }}};
  Recorder recorder{feed, variant.anchor, variant.options};
  recorder.watch(1000);
  if (variant.with_channel) {
    recorder.follow(channel);
  }
  const ActorId one = feed.add({.name = variant.bob_first ? "Bob" : "Ann"}, {});
  const ActorId other = feed.add({.name = variant.bob_first ? "Ann" : "Bob"}, {});
  const auto [ann, bob] = variant.bob_first ? std::pair{other, one} : std::pair{one, other};
  feed.set(bob, "ammo", 3.0);
  feed.set(bob, tracks::mount, ann);

  for (Tick tick{variant.first}; tick.count <= variant.last; ++tick) {
    Sample bobs{.position = {static_cast<double>(tick.count), 64, 0.25}, .yaw = 33.3F};
    feed.mark({.kind = marks::attack, .actor = ann, .target = bob, .place = Vec3{0.1, 64, 0.7}});
    feed.block({tick.count, 60, 0}, "sand", "air");
    channel.write(1, as_bytes("w"));
    channel.checksum(255);
    if (tick == Tick{7} && variant.twist) {
      variant.twist({feed, channel, ann, bob, bobs});
    }
    feed.update(bob, bobs);
    must(feed.commit(tick));
  }
  return must(recorder.stop());
}

std::string difference(const Replay& first, const Replay& second, Extent extent = Extent::whole) {
  const std::optional<diff::Difference> found = must(diff::first_difference(first, second, extent));
  return found ? fmt::format("{} {}, {}: {} / {}", found->tick.count, found->subject, found->field,
                             found->in_first, found->in_second)
               : "none";
}

TEST_CASE("the first difference is named by its tick, subject and field") {
  const auto with = [](std::function<void(Twist)> twist) {
    return difference(match(), match({std::move(twist)}));
  };
  CHECK(with([](Twist t) { t.bobs.position.z += 0.001; }) == "7 Bob, z: 0.25 / 0.251");
  CHECK(with([](Twist t) { t.bobs.pitch = 45; }) == "7 Bob, pitch: 0 / 45");
  CHECK(with([](Twist t) { t.bobs.pose = Pose::gliding; }) == "7 Bob, pose: standing / gliding");
  CHECK(with([](Twist t) { t.bobs.flags.burning = true; }) == "7 Bob, burning: false / true");
  CHECK(with([](Twist t) { t.bobs.health = 19.5; }) == "7 Bob, health: 20 / 19.5");
  CHECK(with([](Twist t) { t.bobs.presence = Presence::dead; }) ==
        "7 Bob, presence: there / not there");
  CHECK(with([](Twist t) { t.feed.add(entity("cow", ""), {}); }) ==
        "7 cow, presence: not there / there");
  const auto bob_as = [&](const Actor& actor) {
    return with([&](Twist t) { t.feed.describe(t.bob, actor); });
  };
  CHECK(bob_as({.kind = "bot", .name = "Bob"}) == "0 Bob, kind: minecraft:player / bot");
  CHECK(bob_as({.name = "Bob", .item = "egg"}) == "0 Bob, item: nothing / egg");
  CHECK(bob_as({.name = "Bob", .block = "sand"}) == "0 Bob, block: nothing / sand");
  CHECK(bob_as({.name = "Bob", .baby = true}) == "0 Bob, baby: false / true");
  CHECK(with([](Twist t) { t.feed.set(t.bob, "ammo", 2.0); }) == "7 Bob, ammo: 3 / 2");
  CHECK(with([](Twist t) { t.feed.set(t.bob, tracks::mount, {}); }) ==
        "7 Bob, mount: Ann / nothing");
  CHECK(with([](Twist t) { t.feed.set(WorldId{}, "map", "dust"); }) ==
        "7 the world, map: nothing / \"dust\"");
  CHECK(with([](Twist t) { t.feed.mark({.kind = "jump", .actor = t.bob, .numbers = {2}}); }) ==
        "7 Bob, marks: nothing / jump [2]");
  CHECK(with([](Twist t) { t.feed.block({7, 60, 0}, "glass", "sand"); }) ==
        "7 the world, the block at 7,60,0: it became sand / it became glass");
  CHECK(with([](Twist t) { t.channel.write(2, as_bytes("a"), true); }) ==
        "7 the channel inputs, its records: type 1: 77 / type 1: 77; type 2, cancelled: 61");
  CHECK(
      with([](Twist t) { t.channel.checksum(1); }) ==
      "7 the channel inputs, its checksum: 00000000000000ff / 00000000000000ff; 0000000000000001");
  CHECK(with([](Twist t) {
          t.channel.request_keyframe();
          t.channel.write(2, {});
        }) == "7 the channel inputs, its records: type 1: 77 / type 1: 77; type 2: ");
}

TEST_CASE("how a game was recorded makes no difference") {
  CHECK(difference(match(), match()) == "none");
  CHECK(difference(match(), match({.anchor = {-17, 5, 300}})) == "none");
  CHECK(difference(match(), match({.bob_first = true})) == "none");
  CHECK(difference(match(), match({.options = {.player_look_steps = 100}})) == "none");
  CHECK(difference(match(), match({[](Twist t) { t.bobs.yaw += 6; }, {.player_look_steps = 100}}))
            .starts_with("7 Bob, yaw"));
}

TEST_CASE("a recording of other ticks or channels differs, unless only the overlap is compared") {
  const Replay part = match({.first = 3, .last = 9});
  CHECK(difference(match(), part) == "0 the recording, its first tick: 0 / 3");
  CHECK(difference(match(), match({.last = 9})) == "10 the recording, its last tick: 12 / 9");
  CHECK(difference(match(), part, Extent::overlap) == "none");
  CHECK(difference(match({[](Twist t) { t.bobs.health = 1; }}), part, Extent::overlap) ==
        "7 Bob, health: 1 / 20");

  const Replay wider =
      match({.twist = [](Twist t) { t.feed.add(entity("cow", ""), {}); }, .with_channel = false});
  CHECK(difference(match(), wider).starts_with("1 the channel inputs"));
  CHECK(difference(match(), wider, Extent::overlap) == "none");
  CHECK(fails_with(diff::first_difference(part, match({.first = 10}), Extent::overlap),
                   "no tick in common"));
  CHECK(difference(walk(3), walk(3, {}, 64)) == "100 the recording, its tick rate: 20 / 64");
}

}  // namespace
}  // namespace afterimage::testing
