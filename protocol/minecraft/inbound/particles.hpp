#pragma once

#include "minecraft/inbound/packet.hpp"

namespace afterimage::minecraft::inbound::layout {

/// A particle's id, and the options that its kind takes.
void particle(Packet& in);

}  // namespace afterimage::minecraft::inbound::layout
