#pragma once

#include <string_view>

#include "minecraft/outbound/lexicon.hpp"
#include "minecraft/wire.hpp"

namespace afterimage::minecraft {

/// Writes a stack of one `item`, which is named as in a recording, or else is empty. A `label`
/// takes the place of the item's own name.
void write_stack(PacketWriter& out, Lexicon& lexicon, std::string_view item,
                 std::string_view label = {});

}  // namespace afterimage::minecraft
