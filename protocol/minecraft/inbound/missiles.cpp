#include "minecraft/inbound/missiles.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>
#include <string_view>
#include <utility>

#include "geometry.hpp"
#include "limits.hpp"

namespace afterimage::minecraft::inbound {

struct Missiles::Ballistics {
  enum class Way : std::uint8_t {
    shot,     ///< Moves, slows, and then gains its fall. It points where it goes.
    thrown,   ///< Gains its fall, slows, and then moves.
    dropped,  ///< Gains its fall, moves, and then slows.
  };

  std::string_view kind;
  Way way;
  double gravity;
  double drag;
};

namespace {

/// A server that has said nothing for this long is not flying it as the game does.
constexpr int longest_flight = 60;
constexpr double fastest_missile = 10;

/// How far along `way` a point gets before it is in a solid block or a fluid, if not all of it.
std::optional<Vec3> landing(Vec3 from, Vec3 way, const Body& body, const BlockStates& blocks,
                            const Feed& feed) {
  constexpr double stride = 0.05;
  const int steps = static_cast<int>(std::ceil(length(way) / stride));
  std::optional<BlockPos> passed;
  for (int step = 1; step <= steps; ++step) {
    const BlockPos at = BlockPos::containing(from + way * (1.0 * step / steps));
    if (std::exchange(passed, at) == at) {
      continue;
    }
    const auto state = blocks.id(feed.block_at(at, body.world).value_or("air"));
    if (state && (blocks.collides(*state) || blocks.holds_fluid(*state))) {
      return from + way * ((step - 1.0) / steps);
    }
  }
  return std::nullopt;
}

void point_along(Sample& sample, Vec3 way) {
  constexpr double degrees = 180 / std::numbers::pi;
  sample.yaw = static_cast<float>(std::atan2(way.x, way.z) * degrees);
  sample.pitch = static_cast<float>(std::atan2(way.y, std::hypot(way.x, way.z)) * degrees);
}

}  // namespace

const Missiles::Ballistics* Missiles::ballistics_of(const EntityKind& kind) {
  using enum Ballistics::Way;
  static constexpr auto table = std::to_array<Ballistics>({
      {"arrow", shot, 0.05, 0.99},
      {"egg", thrown, 0.03, 0.99},
      {"ender_pearl", thrown, 0.03, 0.99},
      {"experience_bottle", thrown, 0.07, 0.99},
      {"falling_block", dropped, 0.04, 0.98},
      {"item", dropped, 0.04, 0.98},
      {"lingering_potion", thrown, 0.05, 0.99},
      {"potion", thrown, 0.05, 0.99},
      {"snowball", thrown, 0.03, 0.99},
      {"spectral_arrow", shot, 0.05, 0.99},
      {"splash_potion", thrown, 0.05, 0.99},
      {"tnt", dropped, 0.04, 0.98},
      {"trident", shot, 0.05, 0.99},
  });
  const auto* found = std::ranges::find(table, without_namespace(kind.name), &Ballistics::kind);
  return found == table.end() ? nullptr : found;
}

void Missiles::launch(const Body& body, Vec3 velocity, const BlockStates& blocks) {
  // Of all the clients that see it, one is enough to fly it.
  const Ballistics* ballistics = body.speaks() ? ballistics_of(*body.kind) : nullptr;
  const double speed = length(velocity);
  // Sand starts to fall from rest. Anything else that is at rest is lying somewhere.
  if (ballistics && speed <= fastest_missile &&
      (speed > 0 || ballistics->kind == "falling_block")) {
    missiles_[body.entity] = {body.id, ballistics, &blocks, velocity};
  } else {
    missiles_.erase(body.entity);
  }
}

void Missiles::end_tick(Bodies& bodies, const Feed& feed, Tick tick) {
  for (auto next = missiles_.begin(); next != missiles_.end();) {
    auto& [entity, missile] = *next;
    Body* body = bodies.edit(entity);
    const bool flies =
        body != nullptr && body->id == missile.actor && missile.fly(*body, feed, tick);
    next = flies ? std::next(next) : missiles_.erase(next);
  }
}

bool Missiles::Missile::fly(Body& body, const Feed& feed, Tick tick) {
  Sample& sample = body.sample;
  if (body.weightless || body.stuck || body.vehicle || ++ticks_flown > longest_flight) {
    return false;
  }
  if (body.fresh || body.placed == tick) {
    return !sample.flags.on_ground || velocity.y > 0;
  }

  const Vec3 fall{0, -ballistics->gravity, 0};
  const double drag = ballistics->drag;
  Vec3 way = velocity;
  switch (ballistics->way) {
    case Ballistics::Way::shot:
      velocity = way * drag + fall;
      point_along(sample, way);
      break;
    case Ballistics::Way::thrown:
      velocity = way = (velocity + fall) * drag;
      break;
    case Ballistics::Way::dropped:
      way = velocity + fall;
      velocity = way * drag;
      break;
  }
  if (!in_range(sample.position + way)) {
    return false;
  }
  const std::optional<Vec3> landed = landing(sample.position, way, body, *blocks, feed);
  sample.position = landed.value_or(sample.position + way);
  return !landed;
}

}  // namespace afterimage::minecraft::inbound
