#include "minecraft/outbound/chunk.hpp"

#include <algorithm>
#include <bit>

#include "minecraft/block_entities.hpp"
#include "minecraft/nbt.hpp"

namespace afterimage::minecraft {
namespace {

constexpr std::size_t fewest_bits = 4;
constexpr std::size_t most_bits_with_palette = 8;

std::uint64_t low_bits(std::int64_t value, std::size_t count) {
  return static_cast<std::uint64_t>(value) & ~std::uint64_t{0} >> (64 - count);
}

/// `value_at(i)` gives each of `count` values, none of which spans two longs.
template <class ValueAt>
std::vector<std::uint64_t> pack_into_longs(std::size_t count, std::size_t bits, ValueAt value_at) {
  const std::size_t per_long = 64 / bits;
  std::vector<std::uint64_t> longs((count + per_long - 1) / per_long);
  for (std::size_t next = 0; std::uint64_t& packed : longs) {
    for (std::size_t i = 0; i < per_long && next < count; ++i) {
      packed |= static_cast<std::uint64_t>(value_at(next++)) << (i * bits);
    }
  }
  return longs;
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
  std::vector<std::uint8_t> used(section.palette.size());  // Bits would wait for each other.
  for (const std::uint16_t cell : section.cells) {
    used[cell] = 1;
  }
  std::vector<std::int32_t> states;
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (used[i] != 0) {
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
  std::vector<std::uint8_t> passes(section.palette.size());
  std::ranges::transform(section.palette, passes.begin(), test);
  return static_cast<std::int16_t>(
      std::ranges::count_if(section.cells, [&](std::uint16_t cell) { return passes[cell] != 0; }));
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

  const std::vector<std::uint64_t> longs =
      pack_into_longs(Section::volume, bits, [&](std::size_t i) {
        return has_palette ? section.cells[i] : section.palette[section.cells[i]];
      });
  write_length(out, outlet, longs.size());
  for (const std::uint64_t packed : longs) {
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

/// How high the rain stops over each column. A client that is not told lets it fall through every
/// roof, and it neither splashes nor patters.
class Heightmap {
 public:
  Heightmap(const Outlet& outlet, Heights heights) : outlet_{&outlet}, heights_{heights} {}

  /// Sections come from the bottom up.
  void add(std::int32_t y, const StateSection& section) {
    const BlockStates& blocks = outlet_->version().blocks();
    const auto stops_rain = [&](std::int32_t state) {
      return blocks.collides(state) || blocks.holds_fluid(state);
    };
    if (std::ranges::none_of(section.palette, stops_rain)) {
      return;
    }
    const auto below = static_cast<std::size_t>(y - heights_.min_section()) * 16;
    for (std::size_t column = 0; column < columns; ++column) {
      for (std::size_t layers = 16; layers > 0; --layers) {
        if (stops_rain(section.palette[section.cells[(layers - 1) * columns + column]])) {
          tops_[column] = below + layers;
          break;
        }
      }
    }
  }

  void write(PacketWriter& out) const {
    constexpr std::int32_t motion_blocking = 4;
    const std::size_t bits = std::bit_width(static_cast<std::size_t>(heights_.height));
    const auto longs = pack_into_longs(columns, bits, [this](std::size_t i) { return tops_[i]; });
    if (!outlet_->since(770)) {
      NbtCompound{out}.longs("MOTION_BLOCKING", longs);
      return;
    }
    out.count(1);
    out.varint(motion_blocking);
    out.count(longs.size());
    for (const std::uint64_t packed : longs) {
      out.fixed(packed);
    }
  }

 private:
  static constexpr std::size_t columns = Section::volume / 16;

  const Outlet* outlet_;
  Heights heights_;
  std::array<std::size_t, columns> tops_{};  // In blocks from the bottom of the world.
};

/// Lists the blocks that are drawn from a block entity.
class BlockEntityList {
 public:
  explicit BlockEntityList(const Version& version) : version_{&version} {}

  void add(std::int32_t y, const StateSection& section) {
    const auto type_of = [this](std::int32_t state) { return block_entity_of(*version_, state); };
    if (std::ranges::none_of(section.palette,
                             [&](std::int32_t state) { return type_of(state).has_value(); })) {
      return;
    }
    for (std::uint16_t cell = 0; cell < Section::volume; ++cell) {
      if (const std::optional<std::int32_t> type = type_of(section.palette[section.cells[cell]])) {
        const BlockPos at = SectionPos{0, y, 0}.block(cell);
        ++count_;
        entries_.byte(static_cast<std::uint8_t>(at.x << 4 | at.z));
        entries_.fixed(static_cast<std::int16_t>(at.y));
        entries_.varint(*type);
        entries_.byte(0);  // No data.
      }
    }
  }

  void write(PacketWriter& out) const {
    out.count(count_);
    out.raw(entries_.view());
  }

 private:
  const Version* version_;
  std::size_t count_ = 0;
  PacketWriter entries_;
};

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
  Heightmap heightmap{outlet, dimension.heights};
  BlockEntityList block_entities{outlet.version()};
  for (std::int32_t i = 0; i < dimension.heights.sections(); ++i) {
    const std::int32_t y = dimension.heights.min_section() + i;
    StateSection section = section_at(y);
    write_section(sections, outlet, section, dimension.biome);
    heightmap.add(y, section);
    block_entities.add(y, section);
  }
  outlet.send(clientbound::Play::map_chunk, [&](PacketWriter& out) {
    out.fixed(at.x);
    out.fixed(at.z);
    heightmap.write(out);
    out.sized(sections.view());
    block_entities.write(out);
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
