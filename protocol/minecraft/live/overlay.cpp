#include "minecraft/live/overlay.hpp"

#include <algorithm>
#include <utility>

#include "geometry.hpp"
#include "minecraft/outbound/spectator.hpp"

namespace afterimage::minecraft::live {
namespace {

/// Servers count up from one, and plugins' make-believe entities down from either end.
constexpr std::int32_t first_puppet = 0x5A00'0000;

/// About as far as a player gets before they can be told of a block.
constexpr Vec3 margin{1.5, 1.5, 1.5};
constexpr Vec3 up_to_head{0, 1.8, 0};
constexpr Vec3 up_to_eyes{0, 1.62, 0};

std::uint16_t cell_of(BlockPos at) {
  return static_cast<std::uint16_t>(Section::cell_of(at));
}

}  // namespace

bool Overlay::Box::contains(BlockPos at) const {
  return from.x <= at.x && at.x <= to.x && from.y <= at.y && at.y <= to.y && from.z <= at.z &&
         at.z <= to.z;
}

bool Overlay::Box::meets(Vec3 low, Vec3 high) const {
  const Vec3 least = from.corner();
  const Vec3 most = to.corner() + Vec3{1, 1, 1};
  return from.x <= to.x && least.x <= high.x && low.x <= most.x && least.y <= high.y &&
         low.y <= most.y && least.z <= high.z && low.z <= most.z;
}

template <class Visit>
void Overlay::Box::each(Visit visit) const {
  for (std::int64_t x = from.x; x <= to.x; ++x) {
    for (std::int64_t y = from.y; y <= to.y; ++y) {
      for (std::int64_t z = from.z; z <= to.z; ++z) {
        visit(BlockPos{x, y, z});
      }
    }
  }
}

Overlay::Overlay(Outlet& outlet, const RegistryIds& ids, Mirror& mirror, std::uint64_t seed)
    : Screen{outlet,
             ids,
             {first_puppet, seed,
              [&mirror](std::int32_t id) { return mirror.entities().has(id); }}},
      mirror_{&mirror} {
  mirror.chunks().watch(this);
}

void Overlay::block(BlockPos at, std::string_view block) {
  if (mirror_->chunks().heights().contains(at.y)) {
    const SectionPos section = SectionPos::containing(at);
    unsent_[section][cell_of(at)] = drawn_[section][cell_of(at)] = lexicon_.block(block);
  }
}

std::optional<std::int32_t> Overlay::drawn_at(BlockPos at) const {
  const auto section = drawn_.find(SectionPos::containing(at));
  if (section == drawn_.end()) {
    return std::nullopt;
  }
  const auto cell = section->second.find(cell_of(at));
  return cell == section->second.end() ? std::nullopt : std::optional{cell->second};
}

std::optional<std::int32_t> Overlay::block_at(BlockPos at) const {
  const std::optional<std::int32_t> drawn = drawn_at(at);
  return drawn ? drawn : mirror_->chunks().state(at);
}

void Overlay::scene(const Scene& scene, BlockPos anchor) {
  Screen::scene(scene, anchor);
  put_back();
}

void Overlay::overwritten(BlockPos at) {
  if (const std::optional<std::int32_t> state = drawn_at(at)) {
    unsent_[SectionPos::containing(at)][cell_of(at)] = *state;
  }
}

void Overlay::overwritten(ChunkPos at) {
  const Heights heights = mirror_->chunks().heights();
  for (std::int32_t i = 0; i < heights.sections(); ++i) {
    if (const auto section = drawn_.find({at.x, heights.min_section() + i, at.z});
        section != drawn_.end()) {
      unsent_[section->first] = section->second;
    }
  }
}

void Overlay::follow_player() {
  const Avatar& player = mirror_->avatar();
  const Vec3 feet = player.viewpoint().position;
  const Box now = player.mode() == spectator_mode
                      ? Box{}
                      : Box{BlockPos::containing(feet - margin),
                            BlockPos::containing(feet + up_to_head + margin)};
  const Box before = std::exchange(clearing_, now);
  if (now == before || drawn_.empty()) {
    return;
  }
  Places reached;
  now.each([&](BlockPos at) {
    if (!before.contains(at) && drawn_at(at)) {
      reached[SectionPos::containing(at)].push_back(cell_of(at));
    }
  });
  send_real(reached);
  before.each([&](BlockPos at) { overwritten(at); });
}

bool Overlay::is_in_the_way(const Troupe::Role& role) const {
  const std::string_view kind = role.actor.kind;
  const bool large = kind.ends_with("happy_ghast");
  if (!large && !kind.ends_with("boat") && !kind.ends_with("_raft") && !kind.ends_with("shulker")) {
    return false;
  }
  const double half = large ? 2 : 1;
  const Vec3 feet = role.sample.position;
  return clearing_.meets(feet - Vec3{half, 0, half}, feet + Vec3{half, 2 * half, half});
}

void Overlay::send_real(const Places& places) {
  for (const auto& [section, cells] : places) {
    mirror_->chunks().send_real(section, cells);
  }
}

void Overlay::end_frame() {
  Screen::end_frame();
  follow_player();
  troupe_.hide([this](const Troupe::Role& role) { return is_in_the_way(role); });
  for (auto& changed : unsent_) {
    const SectionPos section = changed.first;
    std::erase_if(changed.second,
                  [&](const auto& cell) { return clearing_.contains(section.block(cell.first)); });
    if (!changed.second.empty() && mirror_->chunks().shown(ChunkPos::of(section))) {
      send_blocks(*outlet_, section, changed.second);
    }
  }
  unsent_.clear();
  outlet_->end_bundle();
}

void Overlay::end_tick() {
  troupe_.end_tick();
  end_frame();
}

void Overlay::put_back() {
  Places places;
  for (const auto& [section, cells] : std::exchange(drawn_, {})) {
    for (const auto& [cell, state] : cells) {
      places[section].push_back(cell);
    }
  }
  unsent_.clear();
  send_real(places);
}

void Overlay::strike() {
  troupe_.clear_corpses();
  put_back();
  outlet_->end_bundle();
}

bool Overlay::is_puppet(std::int32_t entity) const {
  return troupe_.has_reached(entity) && !mirror_->entities().has(entity);
}

void Overlay::make_way(std::int32_t entity) {
  if (is_puppet(entity)) {
    troupe_.vacate(entity);
    outlet_->end_bundle();
  }
}

bool Overlay::disguises(BlockPos at) const {
  const std::optional<std::int32_t> drawn = drawn_at(at);
  return drawn && !clearing_.contains(at) && drawn != mirror_->chunks().state(at);
}

bool Overlay::hides_wall_before(Vec3 point) const {
  constexpr double stride = 0.125;
  constexpr double longest_reach = 8;
  if (drawn_.empty()) {
    return false;
  }
  const BlockStates& blocks = outlet_->version().blocks();
  const Vec3 eyes = mirror_->avatar().viewpoint().position + up_to_eyes;
  const Vec3 way = point - eyes;
  const double far = length(way);
  for (int step = 1; step * stride < std::min(far, longest_reach); ++step) {
    const Vec3 passed = eyes + way * (step * stride / far);
    if (!in_range(passed)) {
      break;
    }
    const BlockPos at = BlockPos::containing(passed);
    if (disguises(at) && !blocks.collides(*drawn_at(at)) &&
        blocks.collides(mirror_->chunks().state(at).value_or(BlockStates::air))) {
      return true;
    }
  }
  return false;
}

}  // namespace afterimage::minecraft::live
