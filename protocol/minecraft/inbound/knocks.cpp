#include "minecraft/inbound/knocks.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "minecraft/names.hpp"

namespace afterimage::minecraft::inbound {
namespace {

/// A server tells of a blow at once, but of a mob's velocity only with its next tick.
constexpr std::int64_t ticks_after_blow = 2;

/// After a fall or a burn a server sends a velocity too, which is only the one that the body had.
bool can_knock(const Mark& hurt) {
  constexpr auto faceless = std::to_array<std::string_view>(
      {"arrow", "bad_respawn_point", "explosion", "fireball", "fireworks", "mob_attack",
       "mob_projectile", "player_attack", "player_explosion", "thrown", "trident",
       "unattributed_fireball", "wind_charge"});
  return hurt.target || hurt.text.empty() ||
         std::ranges::find(faceless, without_namespace(hurt.text)) != faceless.end();
}

/// The wire has no more digits than this.
double as_sent(double speed) {
  return std::round(speed * 10'000) / 10'000;
}

}  // namespace

void Knocks::set_velocity(ActorId body, Vec3 velocity) {
  pushes_[body].velocity = velocity;
}

void Knocks::blast(ActorId body, Vec3 push) {
  pushes_[body] = {.velocity = pushes_[body].velocity + push, .by_blast = true};
}

std::vector<Mark> Knocks::end_tick(Tick tick, std::span<const Mark> blows) {
  std::erase_if(struck_,
                [tick](const auto& blow) { return tick - blow.second > ticks_after_blow; });
  for (const Mark& mark : blows) {
    if (mark.kind == marks::hurt && mark.actor && can_knock(mark)) {
      struck_[*mark.actor] = tick;
    }
  }

  std::vector<Mark> knocks;
  for (const auto& [body, push] : pushes_) {
    if (struck_.erase(body) > 0 || push.by_blast) {
      const auto [x, y, z] = push.velocity;
      knocks.push_back({.kind = marks::knockback,
                        .actor = body,
                        .numbers = {as_sent(x), as_sent(y), as_sent(z)}});
    }
  }
  pushes_.clear();
  return knocks;
}

}  // namespace afterimage::minecraft::inbound
