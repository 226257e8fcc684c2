#include "minecraft/outbound/flight.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "minecraft/outbound/entries.hpp"
#include "minecraft/outbound/velocity.hpp"

namespace afterimage::minecraft {
namespace {

constexpr auto flown_kinds = std::to_array<std::string_view>({"arrow",
                                                              "breeze_wind_charge",
                                                              "dragon_fireball",
                                                              "egg",
                                                              "ender_pearl",
                                                              "experience_bottle",
                                                              "experience_orb",
                                                              "eye_of_ender",
                                                              "falling_block",
                                                              "fireball",
                                                              "firework_rocket",
                                                              "item",
                                                              "lingering_potion",
                                                              "llama_spit",
                                                              "potion",
                                                              "shulker_bullet",
                                                              "small_fireball",
                                                              "snowball",
                                                              "spectral_arrow",
                                                              "splash_potion",
                                                              "tnt",
                                                              "trident",
                                                              "wind_charge",
                                                              "wither_skull"});

/// Enough for a client to tell the direction within two degrees. It comes to 4 cm in a second.
constexpr double creeping_speed = 0.002;

Vec3 way_of(Facing facing) {
  constexpr double radians_a_step = std::numbers::pi / 128;
  const double yaw = facing.yaw * radians_a_step;
  const double pitch = facing.pitch * radians_a_step;
  return {std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch)};
}

}  // namespace

std::optional<Flight> Flight::of(Outlet& outlet, const EntityKind& kind, std::int32_t id) {
  if (std::ranges::find(flown_kinds, without_namespace(kind.name)) == flown_kinds.end()) {
    return std::nullopt;
  }
  return Flight{outlet, kind, id};
}

Flight::Flight(Outlet& outlet, const EntityKind& kind, std::int32_t id)
    : outlet_{&outlet},
      kind_{&kind},
      id_{id},
      pointed_{kind.index_of("pierce_level").has_value()} {}

void Flight::follow(std::optional<Vec3> step, Facing facing, bool backwards) {
  moved_ = true;
  // A lone step says nothing of the next. And an arrow would turn round to face a reversed one.
  if (step && idle_ticks_ == 0 && !(pointed_ && backwards)) {
    stick(false);
    send_velocity(*outlet_, id_, *step);
    coasting_ = true;
  } else if (coasting_ || pointed_) {
    hold(facing);
  }
}

/// A client draws orbs towards the nearest player, and in 767 an arrow that is held creeps on.
bool Flight::wanders() const {
  if (pointed_) {
    return !stuck_ && idle_ticks_ % 20 == 0;
  }
  return idle_ticks_ % 2 == 0 && kind_->name == "minecraft:experience_orb";
}

bool Flight::floats() const {
  return !pointed_ && idle_ticks_ % 4 == 0;
}

/// A client turns an arrow towards its velocity, and so one that has none towards the south. From
/// 768 it can be told that the arrow is stuck instead.
void Flight::hold(Facing facing) {
  const bool was_coasting = std::exchange(coasting_, false);
  if (pointed_ && !outlet_->since(768)) {
    send_velocity(*outlet_, id_, way_of(facing) * creeping_speed);
    return;
  }
  if (was_coasting || !pointed_) {
    send_velocity(*outlet_, id_, {});
  }
  stick(true);
}

void Flight::stick(bool stuck) {
  if (pointed_ && outlet_->since(768) && std::exchange(stuck_, stuck) != stuck) {
    Entries entries{outlet_->version(), *kind_};
    entries.boolean("in_ground", stuck);
    entries.send(*outlet_, id_);
  }
}

Facing facing_along(Vec3 way) {
  const auto steps = [](double radians) {
    return PacketWriter::angle_steps(static_cast<float>(radians * 180 / std::numbers::pi));
  };
  return {steps(std::atan2(way.x, way.z)), steps(std::atan2(way.y, std::hypot(way.x, way.z)))};
}

}  // namespace afterimage::minecraft
