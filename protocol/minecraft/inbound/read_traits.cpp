// The packets that give a living body its attributes and status effects.

#include <algorithm>
#include <optional>
#include <string_view>

#include "minecraft/inbound/layout.hpp"
#include "minecraft/inbound/readers.hpp"

namespace afterimage::minecraft::inbound::readers {
namespace {

constexpr std::size_t max_attributes = 256;

struct Attribute {
  std::optional<std::string_view> name;  ///< Absent for a mod's.
  double base = 0;
  double modified = 0;
};

/// Whatever their order, modifiers first add, then add shares of that sum, and then multiply.
Attribute read_attribute(Packet& in) {
  const auto name = in.version().attributes().name(in.varint());
  const auto base = in.fixed<double>();
  double sum = base;
  double shares = 1;
  double factor = 1;
  in.each([&] {
    layout::string(in);  // Its name.
    const auto amount = in.fixed<double>();
    const std::size_t operation = in.at_most(2);
    sum += operation == 0 ? amount : 0;
    shares += operation == 1 ? amount : 0;
    factor *= operation == 2 ? 1 + amount : 1;
  });
  return {name, base, sum * shares * factor};
}

/// Null unless the packet was sound, and about a living body.
Body* living_body(const Packet& in, View& view, EntityId entity) {
  Body* body = in.done() ? view.bodies.edit(entity) : nullptr;
  return body && body->kind->living ? body : nullptr;
}

}  // namespace

void entity_update_attributes(Packet& in, View& view) {
  const EntityId entity = in.varint();
  const auto attributes = in.list(max_attributes, [&] { return read_attribute(in); });
  if (Body* body = living_body(in, view, entity)) {
    for (const auto& [name, base, modified] : attributes) {
      body->traits.set_attribute(name.value_or(""), base, modified);
    }
  }
}

void entity_effect(Packet& in, View& view) {
  const EntityId entity = in.varint();
  const std::string_view effect = in.known(in.version().effects().name(in.varint()));
  const int level = std::clamp(in.varint(), 0, 255) + 1;
  const std::int32_t ticks = in.varint();
  in.byte();  // How it is shown.
  if (Body* body = living_body(in, view, entity)) {
    body->traits.add_effect(effect, level, ticks);
    view.affected.insert(entity);
  }
}

void remove_entity_effect(Packet& in, View& view) {
  const EntityId entity = in.varint();
  const std::string_view effect = in.known(in.version().effects().name(in.varint()));
  if (Body* body = living_body(in, view, entity)) {
    body->traits.remove_effect(effect);
  }
}

}  // namespace afterimage::minecraft::inbound::readers
