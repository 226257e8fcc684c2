#include "game.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <utility>

namespace game {
namespace {

constexpr auto air = "minecraft:air";
constexpr int countdown = 40;
constexpr double degrees = 180 / std::numbers::pi;
constexpr BlockPos charge{5, 64, -6};

Vec3 flat_direction(Vec3 from, Vec3 to) {
  const Vec3 way{to.x - from.x, 0, to.z - from.z};
  return way * (1 / std::max(std::hypot(way.x, way.z), 0.01));
}

double flat_distance(Vec3 a, Vec3 b) {
  return std::hypot(a.x - b.x, a.z - b.z);
}

}  // namespace

Match::Match()
    : fighters_{{{.name = "Red",
                  .uuid = "5b0e3c1a-7d42-4f6b-9a10-000000000001",
                  .weapon = "minecraft:diamond_sword",
                  .armour = "diamond",
                  .position = {-7.5, 64, 0.5}},
                 {.name = "Blue",
                  .uuid = "5b0e3c1a-7d42-4f6b-9a10-000000000002",
                  .weapon = "minecraft:iron_axe",
                  .armour = "iron",
                  .position = {8.5, 64, 0.5}}}} {}

std::string Match::block_at(BlockPos at) const {
  if (const auto changed = changed_.find(at); changed != changed_.end()) {
    return changed->second;
  }
  const auto [x, y, z] = at - centre;
  const auto ring = std::max(std::abs(x), std::abs(z));
  if (ring > radius || y < -4) {
    return air;
  }
  if (ring == radius) {
    if (std::abs(x) == std::abs(z) && y == 1) {
      return "minecraft:sea_lantern";
    }
    return y <= 0 ? "minecraft:stone_bricks" : air;
  }
  if (y == -1) {
    return (x + z) % 2 == 0 ? "minecraft:smooth_sandstone" : "minecraft:cut_sandstone";
  }
  return y < 0 ? "minecraft:dirt" : air;
}

BlockChange Match::set_block(BlockPos at, const std::string& block) {
  BlockChange change{at, block, block_at(at)};
  changed_[at] = block;
  return change;
}

std::vector<Event> Match::tick() {
  ++tick_;
  run_script();
  for (std::size_t index = 0; index < fighters_.size(); ++index) {
    if (fighters_[index].health > 0) {
      act(index);
      move(fighters_[index]);
    } else {
      ++ticks_since_death_;
    }
  }
  return std::exchange(events_, {});
}

void Match::run_script() {
  if (tick_ == 10) {
    events_.emplace_back(Said{0, "good luck"});
  } else if (tick_ == 30) {
    events_.emplace_back(Placed{1, set_block(charge, "minecraft:tnt")});
  } else if (tick_ == 130) {
    Exploded blast{charge.corner() + Vec3{0.5, 0.5, 0.5}};
    for (int cell = 0; cell < 5 * 5 * 3; ++cell) {
      const BlockPos offset{cell % 5 - 2, -(cell / 25), cell / 5 % 5 - 2};
      if (offset.x * offset.x + offset.y * offset.y + offset.z * offset.z <= 6 &&
          block_at(charge + offset) != air) {
        blast.changes.push_back(set_block(charge + offset, air));
      }
    }
    events_.emplace_back(std::move(blast));
  } else if (ticks_since_death_ == 20) {
    events_.emplace_back(Said{fighters_[0].health > 0 ? 0U : 1U, "gg"});
  }
}

void Match::act(std::size_t index) {
  Fighter& self = fighters_[index];
  const Fighter& foe = fighters_[1 - index];
  const Vec3 ahead = flat_direction(self.position, foe.position);
  const double distance = flat_distance(self.position, foe.position);
  self.yaw = static_cast<float>(std::atan2(-ahead.x, ahead.z) * degrees);
  self.pitch = static_cast<float>(std::atan2(self.position.y - foe.position.y, distance) * degrees);

  const bool fighting = tick_ >= countdown && foe.health > 0;
  self.sneaking = !fighting && tick_ / 5 % 2 == 1;  // The customary bow.
  self.sprinting = fighting && distance > 3;
  if (!fighting) {
    return;
  }

  const Vec3 aside = Vec3{-ahead.z, 0, ahead.x} * (tick_ / 70 % 2 == 0 ? 0.7 : -0.7);
  const Vec3 inward = flat_direction(self.position, centre.corner()) * 0.3;
  const Vec3 keys = ahead * (distance > 2.4 ? 1 : -0.6) + aside + inward;
  self.velocity = self.velocity + keys * (self.on_ground ? 0.1 : 0.02);

  const int beat = tick_ % (index == 0 ? 23 : 31);
  if (beat == 0 && self.on_ground && tick_ % 2 == 0) {
    self.velocity.y = 0.42;
  } else if (beat == 8 && distance < 3.4) {
    strike(index);
  }
}

void Match::strike(std::size_t attacker) {
  const Fighter& self = fighters_[attacker];
  Fighter& foe = fighters_[1 - attacker];
  const bool critical = !self.on_ground && self.velocity.y < 0;
  foe.health = std::max(foe.health - (critical ? 3.0F : 2.0F), 0.0F);
  foe.velocity = flat_direction(self.position, foe.position) * 0.4 + Vec3{0, 0.36, 0};
  events_.emplace_back(Hit{attacker, 1 - attacker, critical});
  if (foe.health == 0) {
    events_.emplace_back(Died{1 - attacker, attacker});
  }
}

void Match::move(Fighter& fighter) const {
  const double friction = fighter.on_ground ? 0.546 : 0.91;
  const Vec3 next = fighter.position + fighter.velocity;
  const double wall = radius - 1;
  fighter.position = {std::clamp(next.x, -wall, wall), next.y, std::clamp(next.z, -wall, wall)};

  const BlockPos feet = BlockPos::containing(fighter.position - Vec3{0, 0.001, 0});
  fighter.on_ground = block_at(feet) != air;
  if (fighter.on_ground) {
    fighter.position.y = static_cast<double>(feet.y + 1);
  }
  fighter.velocity = {fighter.velocity.x * friction,
                      fighter.on_ground ? 0 : (fighter.velocity.y - 0.08) * 0.98,
                      fighter.velocity.z * friction};
}

}  // namespace game
