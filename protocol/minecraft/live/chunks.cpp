#include "minecraft/live/chunks.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <string>

namespace afterimage::minecraft::live {
namespace {

using clientbound::Play;

/// One bit for each section, with one below the world and one above.
using LightMask = std::vector<std::uint64_t>;
constexpr std::size_t max_mask_words = 4;

bool has_bit(const LightMask& mask, std::size_t bit) {
  return bit / 64 < mask.size() && (mask[bit / 64] >> bit % 64 & 1) != 0;
}

/// The fields of an `update_light` after its place, for one section of the sky's light or the
/// blocks'. With no `levels` it is dark.
void write_layer(PacketWriter& out, std::size_t source, std::size_t layer, ByteView levels) {
  for (std::size_t mask = 0; mask < 4; ++mask) {
    const std::size_t words = mask == source + (levels.empty() ? 2 : 0) ? layer / 64 + 1 : 0;
    out.count(words);
    for (std::size_t word = 1; word <= words; ++word) {
      out.fixed(word == words ? std::uint64_t{1} << layer % 64 : 0);
    }
  }
  for (std::size_t list = 0; list < 2; ++list) {
    const bool here = list == source && !levels.empty();
    out.count(here ? 1 : 0);
    if (here) {
      out.sized(levels);
    }
  }
}

Notes::Subject block_entity_at(BlockPos at) {
  return {Play::tile_entity_data, ChunkPacket::cell_of(at)};
}

}  // namespace

void Chunks::reset(Heights heights) {
  heights_ = heights;
  columns_.clear();
  due_.clear();
}

bool Chunks::see(FromServer& in) {
  const Column* column = nullptr;
  switch (*in.kind) {
    case Play::map_chunk:
      see_chunk(in);
      break;
    case Play::unload_chunk:
      columns_.erase(inbound::read_chunk_position_backwards(in));
      break;
    case Play::chunk_biomes:
      see_biomes(in);
      break;
    case Play::block_change:
      column = see_block(in);
      break;
    case Play::multi_block_change:
      column = see_blocks(in);
      break;
    case Play::tile_entity_data:
      column = see_block_entity(in);
      break;
    case Play::update_light:
      column = see_light(in);
      break;
    default:
      break;
  }
  return column == nullptr || !column->owed;
}

void Chunks::see_chunk(FromServer& in) {
  const ChunkPos at = inbound::read_chunk_position(in);
  if (in.ok()) {
    columns_[at] = {pool_->pack(*zlib_, at, in.whole)};
    if (watcher_) {
      watcher_->overwritten(at);
    }
  }
}

Chunks::Column* Chunks::see_block(FromServer& in) {
  const BlockPos at = in.position();
  const std::int32_t state = in.varint();
  Column* column = in.ok() ? find(ChunkPos::of(at)) : nullptr;
  if (column) {
    change(*column, at, state);
  }
  return column;
}

Chunks::Column* Chunks::see_blocks(FromServer& in) {
  const SectionPos section = inbound::read_section_position(in);
  Column* column = find(ChunkPos::of(section));
  in.each([&] {
    const auto [at, state] = inbound::read_state_change(in, section);
    if (column && in.ok()) {
      change(*column, at, state);
    }
  });
  return column;
}

void Chunks::change(Column& column, BlockPos at, std::int32_t state) {
  if (!heights_.contains(at.y)) {
    return;
  }
  if (!column.notes.find(block_entity_at(at)).empty() && !same_block(this->state(at), state)) {
    column.notes.forget(block_entity_at(at));
  }
  column.changes[at.y >> 4][static_cast<std::uint16_t>(Section::cell_of(at))] = state;
  if (watcher_) {
    watcher_->overwritten(at);
  }
}

Chunks::Column* Chunks::see_block_entity(FromServer& in) {
  const BlockPos at = in.position();
  Column* column = in.ok() ? find(ChunkPos::of(at)) : nullptr;
  if (column) {
    column->notes.keep(block_entity_at(at), in.whole);
  }
  return column;
}

/// It is kept a layer at a time, so that there is never more than one of each.
Chunks::Column* Chunks::see_light(FromServer& in) {
  const ChunkPos at{in.varint(), in.varint()};
  std::array<LightMask, 4> masks;  // Lit by the sky and by blocks, then dark for each.
  for (LightMask& mask : masks) {
    mask = in.list(max_mask_words, [&] { return in.fixed<std::uint64_t>(); });
  }
  Column* column = find(at);
  for (std::size_t source = 0; column && source < 2; ++source) {
    in.count();
    for (std::size_t layer = 0; layer < 64 * max_mask_words; ++layer) {
      const bool lit = has_bit(masks[source], layer);
      const ByteView levels = lit ? in.sized() : ByteView{};
      if (in.ok() && (lit || has_bit(masks[source + 2], layer))) {
        scratch_.start(in.version().id(Play::update_light));
        scratch_.varint(at.x);
        scratch_.varint(at.z);
        write_layer(scratch_, source, layer, levels);
        column->notes.keep({Play::update_light, static_cast<std::int32_t>(2 * layer + source)},
                           scratch_.view());
      }
    }
  }
  return column;
}

void Chunks::see_biomes(FromServer& in) {
  in.each([&] {
    const ByteView from = in.rest();
    Column* column = find(inbound::read_chunk_position_backwards(in));
    in.sized();
    if (column && in.ok()) {
      scratch_.start(in.version().id(Play::chunk_biomes));
      scratch_.count(1);
      scratch_.raw(in.read_of(from));
      column->notes.keep({Play::chunk_biomes}, scratch_.view());
    }
  });
}

void Chunks::drop_beyond(ChunkPos centre, std::int32_t distance) {
  std::erase_if(columns_, [&](const auto& entry) {
    return std::max(std::abs(std::int64_t{entry.first.x} - centre.x),
                    std::abs(std::int64_t{entry.first.z} - centre.z)) > distance;
  });
}

Chunks::Column* Chunks::find(ChunkPos at) {
  const auto found = columns_.find(at);
  return found == columns_.end() ? nullptr : &found->second;
}

bool Chunks::shown(ChunkPos at) const {
  const auto found = columns_.find(at);
  return found != columns_.end() && !found->second.owed;
}

ChunkPacket Chunks::open(const Column& column) const {
  return {outlet_->version(), heights_, column.packet->unpack(*zlib_)};
}

std::optional<std::int32_t> Chunks::changed_state(const Column& column, BlockPos at) {
  const auto section = column.changes.find(at.y >> 4);
  if (section == column.changes.end()) {
    return std::nullopt;
  }
  const auto cell = section->second.find(static_cast<std::uint16_t>(Section::cell_of(at)));
  return cell == section->second.end() ? std::nullopt : std::optional{cell->second};
}

std::optional<std::int32_t> Chunks::state(BlockPos at) const {
  const auto found = columns_.find(ChunkPos::of(at));
  if (found == columns_.end()) {
    return std::nullopt;
  }
  const std::optional<std::int32_t> changed = changed_state(found->second, at);
  return changed ? changed : first_state(found->second, at);
}

std::optional<std::int32_t> Chunks::first_state(const Column& column, BlockPos at) const {
  constexpr std::int32_t unreadable = -1;
  if (!heights_.contains(at.y)) {
    return std::nullopt;
  }
  const SectionPos section = SectionPos::containing(at);
  std::vector<std::int32_t>& states = column.unpacked[section.y];
  if (states.empty()) {
    const ChunkPacket original = open(column);
    states.reserve(Section::volume);
    for (std::uint16_t cell = 0; cell < Section::volume; ++cell) {
      states.push_back(original.state(section.block(cell)).value_or(unreadable));
    }
  }
  const std::int32_t state = states[Section::cell_of(at)];
  return state == unreadable ? std::nullopt : std::optional{state};
}

void Chunks::pack_away() {
  for (auto& [at, column] : columns_) {
    column.unpacked.clear();
  }
}

/// A block keeps its block entity for as long as only its properties change.
bool Chunks::same_block(std::optional<std::int32_t> a, std::optional<std::int32_t> b) const {
  const auto block = [&](std::optional<std::int32_t> state) {
    const std::string name = outlet_->version().blocks().name(state.value_or(-1)).value_or("");
    return std::string{without_properties(name)};
  };
  return block(a) == block(b);
}

void Chunks::take_away() {
  due_.clear();
  for (auto& [at, column] : columns_) {
    if (!column.owed) {
      send_unload(*outlet_, at);
    }
  }
}

void Chunks::give_back(ChunkPos centre) {
  for (auto& [at, column] : columns_) {
    column.owed = true;
    due_.push_back(at);
  }
  std::ranges::sort(due_, std::greater{}, [&](ChunkPos at) {
    return std::hypot(std::int64_t{at.x} - centre.x, std::int64_t{at.z} - centre.z);
  });
}

void Chunks::send_owed(std::size_t most) {
  for (; most > 0 && !due_.empty(); due_.pop_back()) {
    if (Column* column = find(due_.back()); column && column->owed) {
      send(due_.back(), *column);
      --most;
    }
  }
}

void Chunks::send(ChunkPos at, Column& column) {
  outlet_->relay(column.packet->unpack(*zlib_));
  for (const auto& [y, cells] : column.changes) {
    send_blocks(*outlet_, {at.x, y, at.z}, cells);
  }
  column.notes.send(*outlet_);
  column.owed = false;
  if (watcher_) {
    watcher_->overwritten(at);
  }
}

void Chunks::send_real(SectionPos at, std::span<const std::uint16_t> cells) {
  Column* column = find(ChunkPos::of(at));
  if (column == nullptr || column->owed) {
    return;
  }
  const ChunkPacket original = open(*column);
  Cells states;
  for (const std::uint16_t cell : cells) {
    const std::optional<std::int32_t> state = original.state(at.block(cell));
    if (!state) {
      send(ChunkPos::of(at), *column);  // The client made something of it once, and will again.
      return;
    }
    states[cell] = changed_state(*column, at.block(cell)).value_or(*state);
  }
  send_blocks(*outlet_, at, states);

  for (const auto& [cell, state] : states) {
    const BlockPos place = at.block(cell);
    const ByteView first = original.block_entity(place);
    if (const ByteView newer = column->notes.find(block_entity_at(place)); !newer.empty()) {
      outlet_->relay(newer);
    } else if (!first.empty() && same_block(original.state(place), state)) {
      // A chunk may say that there is no data, but this packet must have a compound.
      PacketReader in{first};
      const std::int32_t type = in.varint();
      if (const ByteView data = in.rest(); data.size() > 1) {
        outlet_->send(Play::tile_entity_data, [&](PacketWriter& out) {
          out.position(place);
          out.varint(type);
          out.raw(data);
        });
      }
    }
  }
}

std::size_t Chunks::memory() const {
  constexpr std::size_t tree_node = 48;
  std::size_t bytes = 0;
  for (const auto& [at, column] : columns_) {
    bytes += tree_node + sizeof(Column) + column.packet->deflated.size() + column.notes.memory();
    bytes += column.unpacked.size() * Section::volume * sizeof(std::int32_t);
    for (const auto& [y, cells] : column.changes) {
      bytes += tree_node * (cells.size() + 2);
    }
  }
  return bytes;
}

}  // namespace afterimage::minecraft::live
