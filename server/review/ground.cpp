#include "review/ground.hpp"

#include <algorithm>
#include <utility>

#include "reel.hpp"

namespace afterimage::review {
namespace {

// How far from the bodies a section's corner may be, towards the lower and the higher coordinates.
constexpr Vec3 ground_kept_before{128 + 16, 64 + 16, 128 + 16};
constexpr Vec3 ground_kept_after{128, 16, 128};

}  // namespace

GroundWriter::GroundWriter(Replay replay, Document& document)
    : replay_{std::move(replay)},
      sections_{document, "sections"},
      layout_{document, "layout"},
      changes_{document, "changes"},
      written_(Reel::of(replay_).contents().section_count) {}

void GroundWriter::enter(const Scene& scene) {
  leave();
  scene_ = &scene;
}

void GroundWriter::visit(Vec3 position) {
  const auto [x, y, z] = position;
  const auto [low, high] = visited_.value_or(Box{position, position});
  visited_ = Box{{std::min(low.x, x), std::min(low.y, y), std::min(low.z, z)},
                 {std::max(high.x, x), std::max(high.y, y), std::max(high.z, z)}};
}

void GroundWriter::change(std::int64_t frame, BlockPos at, std::string_view block) {
  const BlockPos step = at - std::exchange(last_change_, at);
  ByteWriter& row = changes_.row_at(frame);
  row.zigzag(step.x);
  row.zigzag(step.y);
  row.zigzag(step.z);
  row.varint(id_of(block));
}

void GroundWriter::finish() {
  leave();
  sections_.flush();
  layout_.flush();
  changes_.flush();
}

std::vector<std::string> GroundWriter::block_names() const {
  std::vector<std::string> names(block_ids_.size());
  for (const auto& [name, id] : block_ids_) {
    names[id] = name;
  }
  return names;
}

void GroundWriter::leave() {
  if (scene_ == nullptr) {
    return;
  }
  for (const Scene::Ground& ground : scene_->ground) {
    if (is_near(ground.at)) {
      write_section(ground);
      ByteWriter& row = layout_.row_at(scene_->first - replay_.first_tick());
      row.zigzag(ground.at.x);
      row.zigzag(ground.at.y);
      row.zigzag(ground.at.z);
      row.varint(ground.section);
    }
  }
  visited_.reset();
}

bool GroundWriter::is_near(SectionPos at) const {
  const Vec3 anchor = scene_->anchor.corner();
  const Box box = visited_.value_or(Box{anchor, anchor});
  const Vec3 low = box.low - ground_kept_before;
  const Vec3 high = box.high + ground_kept_after;
  const auto [x, y, z] = at.block().corner();
  return low.x < x && x < high.x && low.y < y && y < high.y && low.z < z && z < high.z;
}

/// Its cells are left out if it has one block, and take two bytes each if it has over 256.
void GroundWriter::write_section(const Scene::Ground& ground) {
  if (written_[ground.section]) {
    return;
  }
  written_[ground.section] = true;
  const SectionPtr section = replay_.section(ground).value_or(nullptr);
  if (!section) {
    ++lost_sections_;
    return;
  }

  const std::size_t blocks = section->palette().size();
  ByteWriter& row = sections_.row();
  row.varint(ground.section);
  row.varint(blocks);
  for (const std::string& block : section->palette()) {
    row.varint(id_of(block));
  }
  for (std::size_t cell = 0; blocks > 1 && cell < Section::volume; ++cell) {
    row.fixed(static_cast<std::uint8_t>(section->palette_index(cell)));
  }
  for (std::size_t cell = 0; blocks > 256 && cell < Section::volume; ++cell) {
    row.fixed(static_cast<std::uint8_t>(section->palette_index(cell) >> 8));
  }
}

std::uint64_t GroundWriter::id_of(std::string_view block) {
  const std::string_view name = block.substr(0, block.find('['));
  if (const auto known = block_ids_.find(name); known != block_ids_.end()) {
    return known->second;
  }
  return block_ids_.emplace(name, block_ids_.size()).first->second;
}

}  // namespace afterimage::review
