#include "script.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

namespace game {
namespace {

using namespace afterimage;

constexpr Tick start{1800};
constexpr Tick pearl{1860};
constexpr Tick portal{1900};
constexpr Tick blast{1960};
constexpr Tick death{2000};

constexpr Vec3 stride{0.25, 0, 0};

Actor player(std::uint8_t number, std::string name) {
  return {.uuid = {{number}}, .name = std::move(name)};
}

Sample facing_east(Vec3 position) {
  return {.position = position, .yaw = -90, .flags = {.on_ground = true}};
}

}  // namespace

Chase::Chase(Feed& feed, std::function<void(ActorId)> on_death,
             const std::function<void(Uuid)>& on_vanish)
    : feed_{&feed},
      on_death_{std::move(on_death)},
      overworld_{feed.add_world({"world", "minecraft:overworld"})},
      nether_{feed.add_world({"world_nether", "minecraft:the_nether"})},
      here_{overworld_},
      runner_{feed.add(player(1, "Runner"), facing_east(place_), here_)},
      hunter_{feed.add(player(2, "Hunter"), facing_east(place_), here_)},
      moderator_{feed.add(player(3, "Moderator"), facing_east(place_), here_)},
      bystander_{feed.add(player(4, "Bystander"), facing_east({20.5, 64, 60.5}), here_)} {
  on_vanish(player(3, "Moderator").uuid);
  feed.set(hunter_, tracks::main_hand, "minecraft:diamond_sword");
  lay(overworld_, 3, "minecraft:grass_block[snowy=false]");
  lay(nether_, 1, "minecraft:netherrack");
}

/// Four layers at the top of the sections of one level.
void Chase::lay(WorldId world, int level, const std::string& block) {
  std::array<std::uint16_t, Section::volume> cells{};
  std::ranges::fill(std::span{cells}.subspan(Section::cell_of({0, 12, 0})), 1);
  const SectionPtr section =
      *Section::make(std::array<std::string, 2>{"minecraft:air", block}, cells);
  for (int x = -6; x < 12; ++x) {
    for (int z = -6; z < 6; ++z) {
      feed_->load({x, level, z}, section, world);
    }
  }
}

void Chase::explode(BlockPos centre) {
  feed_->mark({.kind = marks::explosion, .place = centre.corner(), .numbers = {4}}, here_);
  for (int n = 0; n < 18; ++n) {
    feed_->block(centre + BlockPos{n % 3 - 1, -(n / 9), n / 3 % 3 - 1}, "minecraft:air",
                 "minecraft:netherrack", here_);
  }
}

void Chase::move(Tick tick) {
  if (tick == pearl) {
    place_ = place_ + Vec3{50, 0, 0};
    feed_->mark({.kind = marks::teleport, .actor = runner_});
  } else if (tick == portal) {
    place_ = {10.5, 32, 0.5};
    here_ = nether_;
    for (const ActorId id : {runner_, hunter_, moderator_}) {
      feed_->transfer(id, here_);
    }
  } else if (start <= tick && tick < death) {
    place_ = place_ + stride;
  }

  Sample runner = facing_east(place_);
  runner.presence = tick < death ? Presence::alive : Presence::dead;
  const double lead = pearl <= tick && tick < portal ? 52 : 2;
  feed_->update(runner_, runner);
  feed_->update(hunter_, facing_east(place_ - Vec3{lead, 0, 0}));
  feed_->update(moderator_, facing_east(place_ + Vec3{0, 3, 2}));
}

void Chase::play(Tick tick) {
  move(tick);
  if (tick == start + 20) {
    feed_->mark({.kind = marks::chat, .actor = runner_, .text = "leave me alone"});
    feed_->mark({.kind = marks::chat, .actor = moderator_, .text = "watching these two"});
    feed_->mark({.kind = marks::chat, .actor = bystander_, .text = "anyone selling wheat?"});
  } else if (tick == blast) {
    explode({25, 31, 4});
  } else if (tick == death) {
    feed_->mark({.kind = marks::attack, .actor = hunter_, .target = runner_});
    feed_->mark({.kind = marks::death, .actor = runner_, .target = hunter_});
    on_death_(runner_);
  }
}

}  // namespace game
