#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "minecraft/inbound/packet.hpp"
#include "minecraft/inbound/registries.hpp"

namespace afterimage::minecraft::inbound {

/// Reads an item stack and gives its name with its looks, as `Item` writes them. It is empty for no
/// item. A component that we do not know hides the rest of the packet, but not what came before.
std::string read_item(Packet& in, const Registries& registries);

/// Whether this component is one of those that `read_item` looks into.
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
