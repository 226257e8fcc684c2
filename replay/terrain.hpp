#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string_view>
#include <unordered_map>

#include <afterimage/section.hpp>

#include "hashing.hpp"

namespace afterimage {

/// Blocks by cell.
using Edits = std::map<std::size_t, std::string_view>;

/// `section` itself if the edits change nothing.
SectionPtr edited(const SectionPtr& section, const Edits& edits);

/// The loaded ground of one world, as it is now. Sections are immutable, so a change is noted
/// beside its section, and folded in only when somebody asks for the whole.
class Terrain {
 public:
  void load(SectionPos at, SectionPtr section) { sections_[at] = {.base = std::move(section)}; }
  void unload(SectionPos at) { sections_.erase(at); }

  /// `block` must outlive the terrain. Where nothing is loaded, nothing happens.
  void set(BlockPos at, std::string_view block);
  std::optional<std::string_view> block_at(BlockPos at) const;

  /// Null where nothing is loaded.
  SectionPtr section(SectionPos at) const;
  std::size_t size() const { return sections_.size(); }

  template <class Visit>
  void for_each_position(Visit visit) const {
    for (const auto& [at, loaded] : sections_) {
      visit(at);
    }
  }

 private:
  struct Loaded {
    mutable SectionPtr base;
    mutable Edits edits;
  };

  std::unordered_map<SectionPos, Loaded, Hash> sections_;
};

}  // namespace afterimage
