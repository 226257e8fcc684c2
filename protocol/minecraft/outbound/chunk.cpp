#include "minecraft/outbound/chunk.hpp"

#include <algorithm>
#include <bit>

#include "minecraft/nbt.hpp"

namespace afterimage::minecraft {
namespace {

constexpr std::size_t fewest_bits = 4;
constexpr std::size_t most_bits_with_palette = 8;

std::uint64_t low_bits(std::int64_t value, std::size_t count) {
  return static_cast<std::uint64_t>(value) & ~std::uint64_t{0} >> (64 - count);
}

/// Before 770 the packed cells say how many longs they take.
void write_length(PacketWriter& out, const Outlet& outlet, std::size_t longs) {
  if (!outlet.since(770)) {
    out.count(longs);
  }
}

void write_uniform(PacketWriter& out, const Outlet& outlet, std::int32_t value) {
  out.byte(0);
  out.varint(value);
  write_length(out, outlet, 0);
}

/// Leaves each state in the palette once, in order of id, and only if a cell has it.
void tidy(StateSection& section) {
  std::vector<bool> used(section.palette.size());
  for (const std::uint16_t cell : section.cells) {
    used[cell] = true;
  }
  std::vector<std::int32_t> states;
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (used[i]) {
      states.push_back(section.palette[i]);
    }
  }
  std::ranges::sort(states);
  states.erase(std::ranges::unique(states).begin(), states.end());

  std::vector<std::uint16_t> renumbered(section.palette.size());
  std::ranges::transform(section.palette, renumbered.begin(), [&](std::int32_t state) {
    return static_cast<std::uint16_t>(std::ranges::lower_bound(states, state) - states.begin());
  });
  for (std::uint16_t& cell : section.cells) {
    cell = renumbered[cell];
  }
  section.palette = std::move(states);
}

template <class Test>
std::int16_t count_cells(const StateSection& section, Test test) {
  if (section.palette.size() == 1) {
    return test(section.palette.front()) ? std::int16_t{Section::volume} : std::int16_t{0};
  }
  return static_cast<std::int16_t>(std::ranges::count_if(
      section.cells, [&](std::uint16_t cell) { return test(section.palette[cell]); }));
}

void write_cells(PacketWriter& out, const Outlet& outlet, const StateSection& section) {
  std::size_t bits = std::max<std::size_t>(std::bit_width(section.palette.size() - 1), fewest_bits);
  const bool has_palette = bits <= most_bits_with_palette;
  if (!has_palette) {
    bits = static_cast<std::size_t>(outlet.version().blocks().global_palette_bits());
  }
  out.byte(static_cast<std::uint8_t>(bits));
  if (has_palette) {
    out.count(section.palette.size());
    for (const std::int32_t state : section.palette) {
      out.varint(state);
    }
  }

  const std::size_t per_long = 64 / bits;
  write_length(out, outlet, (Section::volume + per_long - 1) / per_long);
  for (std::size_t first = 0; first < Section::volume; first += per_long) {
    std::uint64_t packed = 0;
    for (std::size_t i = 0; i < std::min(per_long, Section::volume - first); ++i) {
      const std::uint16_t cell = section.cells[first + i];
      packed |= static_cast<std::uint64_t>(has_palette ? cell : section.palette[cell])
                << (i * bits);
    }
    out.fixed(packed);
  }
}

void write_section(PacketWriter& out, const Outlet& outlet, StateSection& section,
                   std::int32_t biome) {
  if (section.palette.size() > 1) {
    tidy(section);
  }
  const BlockStates& blocks = outlet.version().blocks();
  out.fixed(count_cells(section, [&](std::int32_t state) { return !blocks.is_air(state); }));
  if (outlet.since(775)) {
    out.fixed(count_cells(section, [&](std::int32_t state) { return blocks.holds_fluid(state); }));
  }
  if (section.palette.size() == 1) {
    write_uniform(out, outlet, section.palette.front());
  } else {
    write_cells(out, outlet, section);
  }
  write_uniform(out, outlet, biome);
}

/// A recording has no light, so everything is lit: by the sky, or where there is none by blocks.
void write_light(PacketWriter& out, const Dimension& dimension) {
  const auto layers = static_cast<std::size_t>(dimension.heights.sections()) + 2;
  const auto write_mask = [&](bool all) {
    out.count(all ? (layers + 63) / 64 : 0);
    for (std::size_t done = 0; all && done < layers; done += 64) {
      out.fixed(low_bits(-1, std::min<std::size_t>(layers - done, 64)));
    }
  };
  const auto write_layers = [&](bool all) {
    static const Bytes bright(Section::volume / 2, 0xFF);
    out.count(all ? layers : 0);
    for (std::size_t layer = 0; all && layer < layers; ++layer) {
      out.sized(bright);
    }
  };
  write_mask(dimension.has_sky_light);
  write_mask(!dimension.has_sky_light);
  write_mask(false);
  write_mask(false);
  write_layers(dimension.has_sky_light);
  write_layers(!dimension.has_sky_light);
}

}  // namespace

void send_chunk(Outlet& outlet, const Dimension& dimension, ChunkPos at,
                const std::function<StateSection(std::int32_t y)>& section_at) {
  PacketWriter sections;
  for (std::int32_t i = 0; i < dimension.heights.sections(); ++i) {
    StateSection section = section_at(dimension.heights.min_section() + i);
    write_section(sections, outlet, section, dimension.biome);
  }
  outlet.send(clientbound::Play::map_chunk, [&](PacketWriter& out) {
    out.fixed(at.x);
    out.fixed(at.z);
    if (outlet.since(770)) {
      out.count(0);
    } else {
      const NbtCompound no_heightmaps{out};
    }
    out.sized(sections.view());
    out.count(0);  // Block entities.
    write_light(out, dimension);
  });
}

void send_unload(Outlet& outlet, ChunkPos at) {
  outlet.send(clientbound::Play::unload_chunk, [&](PacketWriter& out) {
    out.fixed(at.z);
    out.fixed(at.x);
  });
}

void send_blocks(Outlet& outlet, SectionPos at, const Cells& cells) {
  outlet.bundle(clientbound::Play::multi_block_change, [&](PacketWriter& out) {
    out.fixed(low_bits(at.x, 22) << 42 | low_bits(at.z, 22) << 20 | low_bits(at.y, 20));
    out.count(cells.size());
    for (const auto& [cell, state] : cells) {
      const BlockPos inside = SectionPos{}.block(cell);
      out.varlong(std::int64_t{state} << 12 | inside.x << 8 | inside.z << 4 | inside.y);
    }
  });
}

}  // namespace afterimage::minecraft
