#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <afterimage/replay.hpp>

#include "review/document.hpp"

namespace afterimage::review {

/// Writes sections and block changes for page/ground.mjs. Sections go whole, since the page cuts
/// them at whatever height it is showing, but only those near where somebody was.
class GroundWriter {
 public:
  GroundWriter(Replay replay, Document& document);

  /// `scene` is one of the replay's own.
  void enter(const Scene& scene);
  void visit(Vec3 position);
  void change(std::int64_t frame, BlockPos at, std::string_view block);
  void finish();

  /// By id, and without their properties.
  std::vector<std::string> block_names() const;
  /// How many were damaged, and left as holes.
  std::uint64_t lost_sections() const { return lost_sections_; }

 private:
  struct Box {
    Vec3 low;
    Vec3 high;
  };

  void leave();
  bool is_near(SectionPos at) const;
  void write_section(const Scene::Ground& ground);
  std::uint64_t id_of(std::string_view block);

  Replay replay_;
  RowStream sections_;
  RowStream layout_;
  RowStream changes_;
  std::map<std::string, std::uint64_t, std::less<>> block_ids_;
  std::vector<bool> written_;
  std::uint64_t lost_sections_ = 0;
  BlockPos last_change_;

  const Scene* scene_ = nullptr;
  std::optional<Box> visited_;
};

}  // namespace afterimage::review
