#include "support/crowd.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>

namespace afterimage::testing {
namespace {

constexpr double floor_height = 64;

}  // namespace

Crowd::Crowd(std::size_t players, std::size_t mobs)
    : players_{players},
      radius_{4 * std::sqrt(static_cast<double>(players + mobs))},
      samples_(players + mobs),
      movers_(players + mobs) {
  for (std::size_t i = 0; i < samples_.size(); ++i) {
    samples_[i] = {
        .position = {between(-radius_, radius_), floor_height, between(-radius_, radius_)},
        .yaw = static_cast<float>(between(-180, 180)),
        .flags = {.sprinting = i < players, .on_ground = true}};
    movers_[i] = {.strolling = i % 3 == 0, .ticks_left = static_cast<int>(between(1, 100))};
  }
}

void Crowd::tick() {
  changed_.clear();
  for (std::size_t i = 0; i < samples_.size(); ++i) {
    const Sample before = samples_[i];
    if (i < players_) {
      fight(samples_[i], movers_[i]);
    } else {
      stroll(samples_[i], movers_[i]);
    }
    if (samples_[i] != before) {
      changed_.push_back(i);
    }
  }
}

std::vector<ActorId> Crowd::enter(Feed& feed) const {
  std::vector<ActorId> ids;
  for (const Sample& sample : samples_) {
    const bool is_mob = ids.size() >= players_;
    ids.push_back(feed.add(is_mob ? Actor{.kind = "minecraft:zombie"}
                                  : Actor{.name = "Player" + std::to_string(ids.size())},
                           sample));
  }
  return ids;
}

double Crowd::between(double least, double most) {
  return std::uniform_real_distribution{least, most}(random_);
}

void Crowd::fight(Sample& body, Mover& mover) {
  mover.turn = 0.7F * mover.turn + static_cast<float>(between(-4, 4));
  body.pitch = 0.9F * body.pitch + static_cast<float>(between(-1, 1));
  if (body.flags.on_ground && between(0, 1) < 0.1) {
    mover.velocity.y = 0.42;
  }
  move(body, mover, body.flags.on_ground ? 0.127 : 0.025);
}

void Crowd::stroll(Sample& body, Mover& mover) {
  if (--mover.ticks_left <= 0) {
    mover = {.turn = static_cast<float>(between(-3, 3)), .strolling = !mover.strolling};
    mover.ticks_left = static_cast<int>(between(20, 80)) * (mover.strolling ? 1 : 2);
  }
  if (mover.strolling) {
    move(body, mover, 0.052);
  }
}

void Crowd::move(Sample& body, Mover& mover, double push) const {
  constexpr double radian = 180 / std::numbers::pi;
  Vec3& at = body.position;
  Vec3& velocity = mover.velocity;
  if (std::max(std::abs(at.x), std::abs(at.z)) > radius_) {
    body.yaw = static_cast<float>(std::atan2(at.x, -at.z) * radian);
  }
  body.yaw = std::remainder(body.yaw + mover.turn, 360.0F);

  const double facing = static_cast<double>(body.yaw) / radian;
  const double friction = body.flags.on_ground ? 0.546 : 0.91;
  velocity = velocity + Vec3{-std::sin(facing), 0, std::cos(facing)} * push;
  at = at + velocity;
  at.y = std::max(at.y, floor_height);
  body.flags.on_ground = at.y == floor_height;
  velocity = {velocity.x * friction, body.flags.on_ground ? 0 : (velocity.y - 0.08) * 0.98,
              velocity.z * friction};
}

}  // namespace afterimage::testing
