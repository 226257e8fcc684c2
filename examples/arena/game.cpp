#include "game.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace arena {
namespace {

constexpr double grip = 0.15;  // How much of a change of speed one tick makes.
constexpr double jump_speed = 6;
constexpr double gravity = 20;
constexpr double girth = 0.5;
constexpr int damage = 10;

Vec3 spawn_point(std::size_t seat, int deaths) {
  const double angle = 2 * std::numbers::pi * static_cast<double>(seat) / seats + deaths;
  return Vec3{std::sin(angle), 0, std::cos(angle)} * (half_width - 4);
}

bool has_room(Vec3 feet) {
  return std::max(std::abs(feet.x), std::abs(feet.z)) < half_width - girth &&
         !in_pillar(feet, girth);
}

}  // namespace

void Fighter::move(const Input& input) {
  yaw = static_cast<float>(input.yaw) / 100;
  pitch = static_cast<float>(input.pitch) / 100;

  const double angle = yaw * std::numbers::pi / 180;
  const Vec3 ahead{-std::sin(angle), 0, std::cos(angle)};
  const Vec3 way = ahead * input.forward + Vec3{ahead.z, 0, -ahead.x} * input.sideways;
  const Vec3 wish = way * (run_speed / std::max(length(way), 1.0));
  velocity.x += (wish.x - velocity.x) * grip;
  velocity.z += (wish.z - velocity.z) * grip;
  if (position.y > 0) {
    velocity.y -= gravity / tick_rate;
  } else {
    velocity.y = input.jump != 0 ? jump_speed : 0;
  }

  position.y = std::max(position.y + velocity.y / tick_rate, 0.0);
  for (const auto axis : {&Vec3::x, &Vec3::z}) {
    Vec3 next = position;
    next.*axis += velocity.*axis / tick_rate;
    if (has_room(next)) {
      position = next;
    } else {
      velocity.*axis = 0;
    }
  }
}

Game::Game() {
  for (std::size_t seat = 0; seat < seats; ++seat) {
    fighters[seat].position = spawn_point(seat, 0);
  }
}

std::vector<Hit> Game::step(const Orders& orders) {
  for (std::size_t seat = 0; seat < seats; ++seat) {
    fighters[seat].move(orders.inputs[seat]);
  }
  std::vector<Hit> kills;
  for (const Hit& hit : orders.hits) {
    std::int32_t& health = fighters[hit.victim % seats].health;
    health -= damage;
    if (health == 0) {
      ++fighters[hit.shooter % seats].frags;
      kills.push_back(hit);
    }
  }
  for (const Hit& kill : kills) {
    Fighter& victim = fighters[kill.victim % seats];
    ++victim.deaths;
    victim = {.position = spawn_point(kill.victim, victim.deaths),
              .frags = victim.frags,
              .deaths = victim.deaths};
  }
  return kills;
}

// FNV-1a. A fighter has no padding.
std::uint64_t Game::checksum() const {
  std::uint64_t sum = 0xCBF29CE484222325;
  for (const std::uint8_t byte :
       std::bit_cast<std::array<std::uint8_t, sizeof fighters>>(fighters)) {
    sum = (sum ^ byte) * 0x100000001B3;
  }
  return sum;
}

std::string name_of(std::size_t seat) {
  return (team_of(seat) == 0 ? "Red" : "Blue") + std::to_string(seat / 2 + 1);
}

double length(Vec3 way) {
  return std::hypot(way.x, way.y, way.z);
}

bool in_pillar(Vec3 point, double margin) {
  return std::ranges::any_of(pillars, [&](Vec3 pillar) {
    const Vec3 way = point - pillar;
    return std::max(std::abs(way.x), std::abs(way.z)) < pillar_half_width + margin;
  });
}

}  // namespace arena
