// The packets that move a connection from phase to phase, and from world to world.

#include <string>

#include "minecraft/inbound/layout.hpp"
#include "minecraft/inbound/readers.hpp"

namespace afterimage::minecraft::inbound::readers {
namespace {

struct Destination {
  World world;
  Heights heights;
};

Destination read_destination(Packet& in, const Registries& registries) {
  using namespace layout;
  const std::int32_t type_id = in.varint();
  const std::string name = in.text();
  // The seed, two game modes, debug, flat, the last death, the portal cooldown and the sea level.
  all<i64, bytes<2>, boolean, boolean, maybe<global_position>, varint, since<768, varint>>(in);

  const RegistryEntry type = in.known(registries.dimension_type(type_id, name));
  return {{name, type.name}, type.heights};
}

}  // namespace

// A packet that ends a phase does so even if it is unsound: all that follows depends on it.

void success(Packet& in, View& view) {
  using namespace layout;
  all<uuid, string, properties, before<768, boolean>>(in);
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
  const auto self = in.fixed<EntityId>();
  // Hardcore, the worlds, the most players, two distances and three game rules.
  all<boolean, list<string>, varint, varint, varint, boolean, boolean, boolean>(in);
  const Destination destination = read_destination(in, view.registries);
  boolean(in);  // Whether chat must be signed.
  if (in.done()) {
    view.self = self;
    view.self_position = {};
    view.enter_world(destination.world, destination.heights);
  }
}

void respawn(Packet& in, View& view) {
  const Destination destination = read_destination(in, view.registries);
  in.skip(1);  // What the player keeps.
  if (in.done() && destination.world.name != view.world_name) {
    view.enter_world(destination.world, destination.heights);
  }
}

}  // namespace afterimage::minecraft::inbound::readers
