// The packets that move a connection from phase to phase, and from world to world.

#include <string>
#include <utility>

#include "minecraft/inbound/layout.hpp"
#include "minecraft/inbound/readers.hpp"

namespace afterimage::minecraft::inbound::readers {
namespace {

struct Destination {
  World world;
  Heights heights;
  std::uint8_t game_mode = 0;
};

Destination read_destination(Packet& in, const Registries& registries) {
  using namespace layout;
  const std::int32_t type_id = in.varint();
  const std::string name = in.text();
  i64(in);  // The seed.
  const std::uint8_t game_mode = in.byte();
  // The last game mode, debug, flat, the last death, the portal cooldown and the sea level.
  all<bytes<1>, boolean, boolean, maybe<global_position>, varint, since<768, varint>>(in);

  const RegistryEntry type = in.known(registries.dimension_type(type_id, name));
  return {{name, type.name}, type.heights, game_mode};
}

void add_own_body(const Version& version, View& view, std::uint8_t game_mode) {
  Body body{.entity = view.own_id,
            .kind = version.entities().find("player"),
            .actor = view.self->actor,
            .world = view.world,
            .spectating = game_mode == spectator_mode,
            .adrift = true};
  view.dress(body);
  view.bodies.add(std::move(body));
  view.self->game_mode = game_mode;
  view.self->inventory = {};
}

}  // namespace

// A packet that ends a phase does so even if it is unsound: all that follows depends on it.

void success(Packet& in, View& view) {
  const Uuid uuid = in.uuid();
  Profile profile = read_profile(in);
  layout::before<768, layout::boolean>(in);
  if (view.realm.listener) {
    view.self = Self{.actor = {.uuid = uuid,
                               .name = std::move(profile.name),
                               .skin = std::move(profile.skin),
                               .skin_signature = std::move(profile.skin_signature)},
                     .sightline = view.realm.sightline_of(uuid)};
    view.bodies.report_to(*view.self->sightline);
  }
  view.phase = Phase::configuration;
}

void finish_configuration(Packet& /*in*/, View& view) {
  view.registries.finish();
  view.phase = Phase::play;
}

void start_configuration(Packet& /*in*/, View& view) {
  view.leave_world();
  view.players.clear();
  view.in_bundle = false;
  view.phase = Phase::configuration;
}

void registry_data(Packet& in, View& view) {
  view.registries.read(in);
}

void bundle_delimiter(Packet& in, View& view) {
  if (in.done()) {
    view.in_bundle = !view.in_bundle;
  }
}

void login(Packet& in, View& view) {
  using namespace layout;
  const auto own_id = in.fixed<EntityId>();
  // Hardcore, the worlds, the most players, two distances and three game rules.
  all<boolean, list<string>, varint, varint, varint, boolean, boolean, boolean>(in);
  const Destination destination = read_destination(in, view.registries);
  boolean(in);  // Whether chat must be signed.
  if (!in.done()) {
    return;
  }
  view.own_id = own_id;
  view.own_position = {};
  view.climate.clock.reset();
  view.enter_world(destination.world, destination.heights);
  if (view.self) {
    add_own_body(in.version(), view, destination.game_mode);
  }
}

void respawn(Packet& in, View& view) {
  const Destination destination = read_destination(in, view.registries);
  const std::uint8_t kept = in.byte();
  const bool keeps_modifiers = (kept & 0x01) != 0;
  const bool keeps_looks = (kept & 0x02) != 0;
  if (!in.done()) {
    return;
  }
  Body* own = view.own_body();
  if (destination.world.name != view.world_name) {
    view.enter_world(destination.world, destination.heights, own);
  }
  if (own) {
    own->adrift = true;
    own->spectating = destination.game_mode == spectator_mode;
    view.self->game_mode = destination.game_mode;
    own->traits.respawn(keeps_modifiers);
    if (!keeps_looks) {
      own->sample = {.position = own->sample.position};
      own->invisible = false;
    }
  }
}

}  // namespace afterimage::minecraft::inbound::readers
