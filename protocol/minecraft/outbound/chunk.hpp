#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include <afterimage/section.hpp>

#include "minecraft/chunk_pos.hpp"
#include "minecraft/outbound/outlet.hpp"
#include "minecraft/registries.hpp"

namespace afterimage::minecraft {

/// Some of a section's block states, by cell.
using Cells = std::map<std::uint16_t, std::int32_t>;

/// A section in one version's block states.
struct StateSection {
  /// Not empty. It may have unused and repeated states.
  std::vector<std::int32_t> palette{BlockStates::air};
  std::array<std::uint16_t, Section::volume> cells{};  ///< Places in the palette.
};

/// Sends a chunk in full daylight. `section_at(y)` gives each of the dimension's sections.
void send_chunk(Outlet& outlet, const Dimension& dimension, ChunkPos at,
                const std::function<StateSection(std::int32_t y)>& section_at);
void send_unload(Outlet& outlet, ChunkPos at);
/// Adds them to the open bundle.
void send_blocks(Outlet& outlet, SectionPos at, const Cells& cells);

}  // namespace afterimage::minecraft
