#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include <afterimage/section.hpp>

#include "name_table.hpp"

namespace afterimage {

/// Blocks by cell.
using Edits = std::map<std::size_t, std::string_view>;

/// `section` itself if the edits change nothing.
SectionPtr edited(const SectionPtr& section, const Edits& edits);

/// The loaded ground of one world. A copy costs two pointers and keeps the ground as it was: a
/// later write copies only the path to what it changes. Another thread may read the copy.
class Terrain {
 public:
  void load(SectionPos at, SectionPtr section);
  void unload(SectionPos at);

  /// Where nothing is loaded, nothing happens.
  void set(BlockPos at, std::string_view block);
  std::optional<std::string_view> block_at(BlockPos at) const;

  bool has(SectionPos at) const { return find(at) != nullptr; }
  /// Null where nothing is loaded.
  SectionPtr section(SectionPos at) const;

  /// A copy that holds on to the ground within `reach` of `centre`, and to little else.
  Terrain around(BlockPos centre, std::int64_t reach) const;

  template <class Visit>
  void for_each_position(Visit visit) const {
    for (const auto& [area, region] : *regions_) {
      for (const auto& [chunk, column] : *region) {
        for (const auto& [y, loaded] : *column) {
          visit(SectionPos{chunk.x, y, chunk.z});
        }
      }
    }
  }

 private:
  /// Sections are immutable, so changes are noted beside one until there are many.
  struct Loaded {
    struct Edit {
      std::size_t cell;
      std::string_view block;
    };

    SectionPtr base;
    std::vector<Edit> edits;

    SectionPtr whole() const;
  };

  struct Square {
    std::int64_t x;
    std::int64_t z;

    friend auto operator<=>(Square, Square) = default;
  };

  using Column = std::map<std::int64_t, Loaded>;
  using Region = std::map<Square, std::shared_ptr<Column>>;
  using Regions = std::map<Square, std::shared_ptr<Region>>;

  static Square chunk_of(SectionPos at) { return {at.x, at.z}; }
  static Square area_of(SectionPos at) { return {at.x >> 3, at.z >> 3}; }

  const Loaded* find(SectionPos at) const;
  Loaded& writable(SectionPos at);

  std::shared_ptr<Regions> regions_ = std::make_shared<Regions>();
  // Copies share it only to keep their edits' names alive. All writes are on one thread.
  std::shared_ptr<NameTable> names_ = std::make_shared<NameTable>();
};

}  // namespace afterimage
