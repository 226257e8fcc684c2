#include "recordings.hpp"

#include <algorithm>
#include <array>

#include <afterimage/channel.hpp>
#include <afterimage/feed.hpp>
#include <afterimage/file.hpp>

#include "container.hpp"
#include "minecraft/frames.hpp"
#include "support/games.hpp"
#include "target.hpp"

namespace afterimage::fuzz {
namespace {

void dress(Feed& feed, ActorId ann, ActorId mount) {
  feed.set(ann, tracks::main_hand, "minecraft:potion[potion=healing]");
  feed.set(ann, tracks::feet,
           "minecraft:leather_boots[dye=ff0000,glint=true,trim_material=gold,trim_pattern=eye]");
  feed.set(ann, tracks::mount, mount);
  feed.set(ann, tracks::scale, 1.5);
  feed.set(ann, "effect/minecraft:speed", 2.0);
  feed.set(WorldId{}, tracks::time, 6000.0);
  feed.set(WorldId{}, tracks::rain, 0.5);
}

}  // namespace

Replay specimen(const std::function<void(Recorder&)>& before, const std::function<void()>& after) {
  constexpr std::array kinds{marks::swing,     marks::hurt,        marks::attack, marks::knockback,
                             marks::explosion, marks::pickup,      marks::block,  marks::breaking,
                             marks::totem,     marks::world_event, marks::sound,  marks::chat,
                             marks::teleport,  marks::death,       marks::respawn};
  Feed feed;
  Channel inputs{feed, "inputs", {[](Channel& state) { state.write(1, as_bytes("state")); }}};
  Recorder recorder{
      feed, BlockPos{}, {.header = {.label = "specimen", .attributes = {{"a", "b"}}}}};
  must(recorder.watch(8));
  must(recorder.follow(inputs));
  if (before) {
    before(recorder);
  }

  feed.load({0, -1, 0}, Section::filled_with("minecraft:stone"));
  Actor loot = testing::entity("minecraft:item", "loot");
  loot.item = "minecraft:bow[glint=true]";
  Actor sand = testing::entity("minecraft:falling_block", "sand");
  sand.block = "minecraft:sand";
  const ActorId ann = feed.add(testing::player("Ann"), testing::at(0));
  const ActorId bob = feed.add(testing::player("Bob"), testing::at(2));
  const ActorId arrow = feed.add(testing::entity("minecraft:arrow", "arrow"), testing::at(1));
  feed.add(loot, testing::at(3));
  feed.add(sand, testing::at(4));
  dress(feed, ann, feed.add(testing::entity("minecraft:pig", "pig"), testing::at(0)));

  for (int n = 0; n < 30; ++n) {
    const double t = n;
    feed.update(bob, {.position = {2, t * (30 - t) / 100, t / 5},
                      .yaw = static_cast<float>(7 * n),
                      .pose = static_cast<Pose>(n / 5),
                      .flags = {.sprinting = n > 9, .on_ground = n < 2, .hand_raised = n > 20},
                      .health = n < 12 ? 20.0F : 13.0F});
    if (n < std::ssize(kinds)) {
      feed.update(arrow, testing::at(1, 2, t / 2));
      feed.mark({kinds[static_cast<std::size_t>(n)], ann, bob, Vec3{1, 0, 1}, {1, 1, 1}, "stone"});
    }
    if (n == 3) {
      feed.block({1, -1, 1}, "minecraft:oak_stairs[facing=east]", "minecraft:stone");
      inputs.write(2, as_bytes("jump"));
      inputs.checksum(7);
    } else if (n == 16) {
      feed.remove(arrow);
    } else if (n == 25) {
      must(recorder.cut_to(BlockPos{2, 0, 2}));
    }
    must(feed.commit(Tick{n}));
  }
  if (after) {
    after();
  }
  return must(recorder.stop());
}

void expect_storable(const Replay& replay) {
  const Replay stored = must(from_bytes(must(to_bytes(replay))));
  must(read_through(stored));
  expect(stored.header() == replay.header() &&
         std::ranges::equal(stored.actors(), replay.actors()) &&
         std::ranges::equal(stored.scenes(), replay.scenes()));
}

void expect_sendable(ByteView packet) {
  expect(!packet.empty() && packet.size() <= minecraft::max_packet_size);
}

}  // namespace afterimage::fuzz
