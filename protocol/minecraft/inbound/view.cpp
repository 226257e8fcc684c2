#include "minecraft/inbound/view.hpp"

namespace afterimage::minecraft::inbound {
namespace {

void take(const Stride& stride, Body& body) {
  Sample& sample = body.sample;
  const Look look = stride.look.value_or(Look{sample.yaw, sample.pitch});
  sample.position = stride.position.value_or(sample.position);
  sample.yaw = look.yaw;
  sample.pitch = look.pitch;
  sample.flags.on_ground = stride.on_ground;
}

}  // namespace

View::View(Realm::State& shared)
    : realm{shared},
      serial{++shared.views_made},
      bodies{shared.figures},
      ground{shared.feed, shared.leases} {
  realm.views.push_back(this);
}

View::~View() {
  if (const Body* body = own_body()) {
    body->figure->quit = self->farewell.empty() ? "Disconnected" : self->farewell;
    realm.listener->left(self->actor.uuid);
  }
  leave_world();
  std::erase(realm.views, this);
}

void View::overhear(Mark mark) const {
  if (self) {
    const Fingerprint print = fingerprint(mark);
    const auto [tick, is_new] = realm.echoes.tell(print, serial, realm.open);
    self->sightline->hear({print, tick});
    if (!is_new) {
      return;
    }
  }
  realm.feed.mark(std::move(mark), world);
}

void View::stride(const Stride& stride) {
  Body* body = own_body();
  if (!body || body->adrift || self->teleport) {
    return;
  }
  // Or a false move would put ground that they were never sent into their capture.
  if (stride.position && !ground.empty() && !ground.reaches(*stride.position)) {
    return;
  }
  if (!self->has_strode) {
    // The answer to a teleport repeats it, and is not one of the client's ticks.
    self->has_strode = stride.position != body->sample.position;
    take(stride, *body);
  } else if (const std::optional<Stride> overtaken = std::exchange(self->waiting, stride)) {
    take(*overtaken, *body);
  }
}

void View::knock_own(Vec3 push) {
  const Body* body = bodies.find(own_id);
  if (body && body->speaks() && push != Vec3{} && in_range(push)) {
    knocks.blast(body->id, push);
  }
}

void View::dress(Body& body) const {
  const auto listed = players.find(body.actor.uuid);
  if (listed == players.end() || !body.actor.is_player()) {
    return;
  }
  const Profile& profile = listed->second;
  body.actor.skin = profile.skin;
  body.actor.skin_signature = profile.skin_signature;
  // Plugins disguise both in the list, and we know better of the client's own.
  if (!body.is_own()) {
    body.actor.name = profile.name;
    body.spectating = profile.spectating;
  }
}

void View::kill(Body& body) {
  if (std::exchange(body.dead, true)) {
    return;
  }
  const auto listed = players.find(body.actor.uuid);
  if (listed != players.end()) {
    listed->second.fallen = true;
  }
  // A body that comes into view with no health died before we could see it.
  if (!body.speaks() || (body.fresh && body.sample.health <= 0)) {
    return;
  }
  blows.death(body.id, body.last_attacker ? bodies.actor(*body.last_attacker) : std::nullopt);
  if (self && (body.is_own() || listed != players.end())) {
    realm.listener->died(body.actor.uuid);
  }
}

void View::revive(Body& body) {
  const auto listed = players.find(body.actor.uuid);
  const bool fallen = listed != players.end() && std::exchange(listed->second.fallen, false);
  if ((std::exchange(body.dead, false) || fallen) && body.speaks()) {
    blows.respawn(body.id);
  }
  body.last_attacker.reset();
}

void View::heal(Body& body, float health) {
  body.sample.health = health;
  if (health <= 0) {
    kill(body);
  } else if (body.dead) {
    revive(body);
  }
}

void View::leave_world(const Body* but) {
  blows.end_tick(realm.feed, world);
  bodies.clear(but);
  ground.reset(world, {});
  climate = {.clock = climate.clock};
  realm.climates.leave(world, serial);
  world_name.reset();
  arrival.reset();
}

void View::enter_world(const World& next, Heights heights, const Body* with) {
  leave_world(with);
  world_name = next.name;
  world = realm.feed.add_world(next);
  ground.reset(world, heights);
  ++visit;
}

void View::arrive(Vec3 at) {
  if (world_name && !arrival) {
    arrival = BlockPos::containing(at);
  }
}

void View::end_tick(Tick tick) {
  std::vector<Mark> knockbacks = knocks.end_tick(tick, blows.gathered());
  blows.end_tick(realm.feed, world);
  for (Mark& knockback : knockbacks) {
    mark(std::move(knockback));
  }
  std::erase_if(affected, [&](EntityId entity) {
    Body* body = bodies.edit(entity);
    return body == nullptr || !body->traits.run_to(tick);
  });
  if (world_name) {
    realm.climates.report(world, serial, climate, tick);
  }
  for (const Uuid& uuid : std::exchange(unlisted, {})) {
    // Plugins also unlist players who stay: to change a skin, or because they are no players.
    Figure* figure = realm.figures.find(uuid);
    if (figure && figure->bodies.empty() && !figure->quit && !players.contains(uuid)) {
      figure->quit = "";
    }
  }
  if (const Body* own = self && self->handiwork.pending() ? bodies.find(own_id) : nullptr) {
    self->handiwork.end_tick(own->id, realm.feed, realm.open);
  }
  missiles.end_tick(bodies, realm.feed, realm.open);
  bodies.end_tick();
}

void View::open_tick() {
  if (!self) {
    return;
  }
  self->has_strode = self->has_swung = false;
  if (const std::optional<Stride> waiting = std::exchange(self->waiting, std::nullopt)) {
    stride(*waiting);
  }
}

}  // namespace afterimage::minecraft::inbound
