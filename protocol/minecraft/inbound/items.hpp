#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "minecraft/inbound/packet.hpp"
#include "minecraft/inbound/registries.hpp"

namespace afterimage::minecraft::inbound {

struct Stack {
  std::string item;  ///< Its name with its looks, as `Item` writes them. Empty for no item.
  std::int32_t count = 0;
};

/// From 770, a client gives the length of each component of a stack. A server never does.
enum class Components : std::uint8_t { bare, sized };

/// A bare component that we do not know hides the rest of the packet, but not what came before.
Stack read_stack(Packet& in, const Registries& registries, Components form = Components::bare);

inline std::string read_item(Packet& in, const Registries& registries) {
  return read_stack(in, registries).item;
}

/// Whether this component is one of those that `read_stack` looks into.
bool changes_looks(std::string_view component);

/// A window's id. Before 768 it is a byte, in which -1 and -2 stand for no window.
inline std::int32_t read_window(Packet& in) {
  return in.since(768) ? in.varint() : in.fixed<std::int8_t>();
}

namespace layout {

void item(Packet& in);
/// An item stack inside something else: a bundle, a crossbow, a particle.
void inner_item(Packet& in);

}  // namespace layout

}  // namespace afterimage::minecraft::inbound
