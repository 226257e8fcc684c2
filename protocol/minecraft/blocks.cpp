#include "minecraft/blocks.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>
#include <limits>
#include <ranges>

#include "minecraft/renames.hpp"
#include "minecraft/rows.hpp"
#include "trimmed.hpp"

namespace afterimage::minecraft {
namespace {

enum class Matter : std::uint8_t { empty, fluid, passable, solid };
using enum Matter;

struct BlockRow {
  NameRow name;
  Matter matter;
  std::string_view sound_group;
  std::string_view properties;  // `half=top|*bottom,open=true|*false`; the default has the stars.
};

constexpr auto block_rows = std::to_array<BlockRow>({
#include "minecraft/tables/blocks.inc"
});

}  // namespace

BlockStates::Block BlockStates::Block::parse(std::string_view properties) {
  Block block;
  while (!properties.empty()) {
    std::string_view values = take_item(properties, ',');
    Property& property = block.properties.emplace_back();
    property.name = take_item(values, '=');
    while (!values.empty()) {
      if (values.starts_with('*')) {
        values.remove_prefix(1);
        property.usual = property.values.size();
      }
      property.values.push_back(take_item(values, '|'));
    }
  }

  for (Property& property : std::views::reverse(block.properties)) {
    property.stride = block.count;
    block.usual += property.usual * property.stride;
    block.count *= property.values.size();
  }
  return block;
}

std::optional<std::size_t> BlockStates::Block::with(std::size_t offset, std::string_view name,
                                                    std::string_view value) const {
  const auto property = std::ranges::find(properties, name, &Property::name);
  if (property == properties.end()) {
    return std::nullopt;
  }
  const auto found = std::ranges::find(property->values, value);
  if (found == property->values.end()) {
    return std::nullopt;
  }
  const auto wanted = static_cast<std::size_t>(found - property->values.begin());
  return offset - property->value_in(offset) * property->stride + wanted * property->stride;
}

BlockStates::BlockStates(int protocol)
    : names_{names_of(block_rows), protocol, renames::blocks_and_items} {
  for (const BlockRow& row : block_rows) {
    if (!row.name.in(protocol)) {
      continue;
    }
    Block& block = blocks_.emplace_back(Block::parse(row.properties));
    block.first = traits_.size();
    block.sound_group = row.sound_group;
    for (std::size_t offset = 0; offset < block.count; ++offset) {
      const bool waterlogged = block.with(offset, "waterlogged", "true") == offset;
      traits_.push_back({.air = row.matter == empty,
                         .fluid = row.matter == fluid || waterlogged,
                         .collides = row.matter == solid});
    }
  }
}

std::optional<std::int32_t> BlockStates::id(std::string_view state) const {
  const auto index = names_.id(take_item(state, '['));
  if (!index) {
    return std::nullopt;
  }
  const Block& block = blocks_[static_cast<std::size_t>(*index)];
  std::size_t offset = block.usual;
  for (std::string_view properties = take_item(state, ']'); !properties.empty();) {
    std::string_view value = take_item(properties, ',');
    const std::string_view property = take_item(value, '=');
    offset = block.with(offset, trimmed(property), trimmed(value)).value_or(offset);
  }
  return static_cast<std::int32_t>(block.first + offset);
}

std::optional<std::string> BlockStates::name(std::int32_t id) const {
  const auto state = static_cast<std::size_t>(id);
  if (state >= size()) {
    return std::nullopt;
  }
  const Block* block = &block_of(state);
  std::string text{*names_.name(static_cast<std::int32_t>(block - blocks_.data()))};
  for (const Property& property : block->properties) {
    text += &property == &block->properties.front() ? '[' : ',';
    text += property.name;
    text += '=';
    text += property.values[property.value_in(state - block->first)];
  }
  if (!block->properties.empty()) {
    text += ']';
  }
  return text;
}

std::string_view BlockStates::sound_group(std::int32_t id) const {
  const auto state = static_cast<std::size_t>(id);
  return state < size() ? block_of(state).sound_group : std::string_view{};
}

const BlockStates::Block& BlockStates::block_of(std::size_t state) const {
  return *std::prev(std::ranges::upper_bound(blocks_, state, {}, &Block::first));
}

int BlockStates::global_palette_bits() const {
  return std::numeric_limits<std::size_t>::digits - std::countl_zero(size() - 1);
}

}  // namespace afterimage::minecraft
