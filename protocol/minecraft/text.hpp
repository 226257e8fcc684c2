#pragma once

// Text components: the NBT in which chat, titles and names travel.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "minecraft/nbt.hpp"
#include "minecraft/wire.hpp"

namespace afterimage::minecraft {

/// The most bytes that `plain_text` gives, which is what a mark can hold.
inline constexpr std::size_t max_plain_text = 4096;

/// What a component says, as UTF-8 without styles or formatting codes. We have no language files,
/// so a translation is its key and arguments: `death.attack.mob(Ann, Zombie)`.
std::string plain_text(const Nbt& component);

/// Writes a component that shows `text` as it is, whatever its bytes: section signs are left out,
/// so nobody's name or chat can restyle the line. `colour` is one of the game's names (`gray`),
/// `#rrggbb`, or empty for the default.
void write_text(PacketWriter& out, std::string_view text, std::string_view colour = {});

/// The same for a line of chat that runs `command` when it is clicked, and shows that command when
/// it is pointed at. If no player could have typed the command, the line is only text.
void write_link(PacketWriter& out, std::int32_t protocol, std::string_view text,
                std::string_view colour, std::string_view command);

}  // namespace afterimage::minecraft
