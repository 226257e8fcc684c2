#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "minecraft/names.hpp"

namespace afterimage::minecraft {

/// The block states of one version. Immutable. An id that is not a state is not air, holds no
/// fluid and has no collision box.
class BlockStates {
 public:
  /// The same in every version.
  static constexpr std::int32_t air = 0;

  /// Use `Version::blocks`, which makes these once.
  explicit BlockStates(int protocol);

  /// Reads a state as in commands. The namespace may be left out and properties may come in any
  /// order; one that is missing, or has an unknown name or value, is as in the default state.
  /// Absent if this version has no such block.
  std::optional<std::int32_t> id(std::string_view state) const;
  /// With its namespace and all of its properties, in alphabetical order:
  /// `minecraft:oak_stairs[facing=east,half=top,shape=straight,waterlogged=false]`.
  std::optional<std::string> name(std::int32_t id) const;

  std::size_t size() const { return traits_.size(); }
  /// The width of a cell in a section that has no palette of its own.
  int global_palette_bits() const;

  /// Air, cave air or void air: what a section's block count leaves out.
  bool is_air(std::int32_t id) const { return traits(id).air; }
  /// Water, lava, or a block that stands in water: what a section's fluid count counts.
  bool holds_fluid(std::int32_t id) const { return traits(id).fluid; }
  /// Whether the block, in its default state, has a collision box.
  bool collides(std::int32_t id) const { return traits(id).collides; }
  /// The middle of the names of its sounds: `wood`, for `block.wood.break`. Empty if it has none.
  std::string_view sound_group(std::int32_t id) const;

 private:
  struct Traits {
    bool air : 1 = false;
    bool fluid : 1 = false;
    bool collides : 1 = false;
  };

  /// One digit of a state's number within its block.
  struct Property {
    std::string_view name;
    std::vector<std::string_view> values;
    std::size_t usual = 0;   // The default state's value.
    std::size_t stride = 1;  // How far apart the states of neighbouring values are.

    std::size_t value_in(std::size_t offset) const { return offset / stride % values.size(); }
  };

  struct Block {
    std::size_t first = 0;  // The id of its first state.
    std::size_t count = 1;
    std::size_t usual = 0;  // The default state, counted from the first.
    std::vector<Property> properties;
    std::string_view sound_group;

    static Block parse(std::string_view properties);
    // The state that differs from `offset` only in this, if there is such a property and value.
    std::optional<std::size_t> with(std::size_t offset, std::string_view name,
                                    std::string_view value) const;
  };

  const Block& block_of(std::size_t state) const;
  Traits traits(std::int32_t id) const {
    const auto index = static_cast<std::size_t>(id);
    return index < traits_.size() ? traits_[index] : Traits{};
  }

  Names names_;
  std::vector<Block> blocks_;
  std::vector<Traits> traits_;
};

}  // namespace afterimage::minecraft
