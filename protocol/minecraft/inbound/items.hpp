#pragma once

#include <string_view>

#include "minecraft/inbound/packet.hpp"

namespace afterimage::minecraft::inbound {

/// Reads an item stack and gives the item's name, which is empty for no item. A component that we
/// do not know hides the rest of the packet, but not the name.
std::string_view read_item(Packet& in);

namespace layout {

/// An item stack inside something else: a bundle, a crossbow, a particle.
void inner_item(Packet& in);

}  // namespace layout

}  // namespace afterimage::minecraft::inbound
