#include "minecraft/inbound/view.hpp"

namespace afterimage::minecraft::inbound {

void View::dress(Body& body) const {
  const auto listed = players.find(body.actor.uuid);
  if (listed == players.end() || !body.actor.is_player()) {
    return;
  }
  const Profile& profile = listed->second;
  body.actor.name = profile.name;
  body.actor.skin = profile.skin;
  body.actor.skin_signature = profile.skin_signature;
  body.spectating = profile.spectating;
}

void View::kill(Body& body) {
  if (std::exchange(body.dead, true)) {
    return;
  }
  if (const auto listed = players.find(body.actor.uuid); listed != players.end()) {
    listed->second.fallen = true;
  }
  // A body that comes into view with no health died before we could see it.
  if (!body.fresh || body.sample.health > 0) {
    blows.death(body.id, body.last_attacker ? bodies.actor(*body.last_attacker) : std::nullopt);
  }
}

void View::revive(Body& body) {
  const auto listed = players.find(body.actor.uuid);
  const bool fallen = listed != players.end() && std::exchange(listed->second.fallen, false);
  if (std::exchange(body.dead, false) || fallen) {
    blows.respawn(body.id);
  }
}

void View::leave_world() {
  blows.end_tick(feed, world);
  bodies.clear();
  ground.reset(world, {});
  world_name.reset();
  arrival.reset();
}

void View::enter_world(const World& next, Heights heights) {
  leave_world();
  world_name = next.name;
  world = feed.add_world(next);
  ground.reset(world, heights);
  ++visit;
}

void View::arrive(Vec3 at) {
  if (world_name && !arrival) {
    arrival = BlockPos::containing(at);
  }
}

void View::end_tick() {
  blows.end_tick(feed, world);
  for (const Uuid& uuid : std::exchange(unlisted, {})) {
    // Plugins also unlist players who stay: to change a skin, or because they are no players.
    if (const auto actor = bodies.departed(uuid); actor && !players.contains(uuid)) {
      mark({.kind = marks::quit, .actor = actor});
    }
  }
  bodies.end_tick();
}

}  // namespace afterimage::minecraft::inbound
