#include "minecraft/outbound/setting.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "minecraft/dimension.hpp"
#include "reel.hpp"

namespace afterimage::minecraft {
namespace {

constexpr std::int64_t stretches = 8;

double distance(Vec3 a, Vec3 b) {
  return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z);
}

/// The middle of a group, unless it is so scattered that nobody is near there.
Vec3 middle_of(const std::vector<Vec3>& places) {
  Vec3 middle;
  for (const Vec3 place : places) {
    middle = middle + place * (1.0 / static_cast<double>(places.size()));
  }
  const Vec3 nearest = std::ranges::min(places, {}, [&](Vec3 p) { return distance(p, middle); });
  return distance(nearest, middle) > 16 ? nearest : middle;
}

/// What is learnt from the stretches of one scene, taken in order.
struct Findings {
  void add(const Replay& replay, const Segment& segment, BlockPos anchor) {
    const auto by_start = [](const Run& run) { return run.range.first; };
    if (segment.runs.empty()) {
      return;
    }
    const Tick start = std::ranges::min(segment.runs, {}, by_start).range.first;
    const bool is_first = players.empty() && others.empty();
    for (const Run& run : segment.runs) {
      if (is_first && run.range.first == start) {
        auto& group = replay.actor(run.actor).is_player() ? players : others;
        group.push_back(segment.sample(run, start, anchor).position);
      }
    }
    for (const Frame& frame : segment.frames) {
      const std::int64_t y = BlockPos::containing(to_point(frame.position, anchor)).y;
      auto& least = frame.on_ground() ? lowest_standing : lowest;
      least = std::min(least.value_or(y), y);
    }
  }

  std::vector<Vec3> players;  // Where they are at first.
  std::vector<Vec3> others;
  std::optional<std::int64_t> lowest_standing;
  std::optional<std::int64_t> lowest;
};

}  // namespace

Result<Setting> survey(const Replay& replay, const Scene& scene) {
  Findings found;
  for (std::int64_t i = 0; i <= stretches; ++i) {
    const auto segment =
        replay.reel().segment_at(scene.first + (scene.last - scene.first) * i / stretches);
    if (!segment) {
      return fail(segment.error());
    }
    found.add(replay, **segment, scene.anchor);
  }

  // With ground and no players, the anchor is where whoever made the recording stood.
  Vec3 subject = scene.anchor.corner();
  if (!found.players.empty()) {
    subject = middle_of(found.players);
  } else if (scene.ground.empty() && !found.others.empty()) {
    subject = middle_of(found.others);
  }
  Setting setting{.viewpoint = {.position = subject + Vec3{0, 3, 8}, .yaw = 180, .pitch = 25}};
  if (scene.ground.empty()) {
    setting.floor = found.lowest_standing.value_or(found.lowest.value_or(scene.anchor.y));
  }
  return setting;
}

BlockPos stage_anchor(const Scene& first_scene, const Setting& setting) {
  if (!setting.floor) {
    return first_scene.anchor;
  }
  constexpr std::int64_t furthest = 29'000'000;
  const Heights heights =
      vanilla_heights(first_scene.world.dimension).value_or(*vanilla_heights("overworld"));
  const bool fits =
      heights.min_y < *setting.floor && *setting.floor < heights.min_y + heights.height;
  const BlockPos view = BlockPos::containing(setting.viewpoint.position);
  const SectionPos away = SectionPos::containing({std::abs(view.x) < furthest ? 0 : view.x,
                                                  fits ? 0 : *setting.floor - 64,
                                                  std::abs(view.z) < furthest ? 0 : view.z});
  return first_scene.anchor - away.block();
}

Land::Ground ground_of(Replay replay, const Scene& scene, const Setting& setting, BlockPos shift,
                       std::function<void(const Error&)> on_hole) {
  if (setting.floor) {
    return plain_floor(*setting.floor + shift.y);
  }
  return [replay = std::move(replay), &scene, shift,
          on_hole = std::move(on_hole)](SectionPos drawn) -> SectionPtr {
    const SectionPos at = SectionPos::containing(drawn.block() - shift);
    const auto ground = std::ranges::lower_bound(scene.ground, at, {}, &Scene::Ground::at);
    if (ground == scene.ground.end() || ground->at != at) {
      return nullptr;
    }
    return replay.section(*ground).or_else(on_hole).value_or(nullptr);
  };
}

Land::Ground plain_floor(std::int64_t top) {
  const BlockPos surface{0, top - 1, 0};
  std::array<std::uint16_t, Section::volume> cells{};
  std::ranges::fill(std::span{cells}.subspan(Section::cell_of(surface), 256), 1);
  const std::array<std::string, 2> palette{"minecraft:air", "minecraft:smooth_stone"};
  return [level = SectionPos::containing(surface).y, section = *Section::make(palette, cells)](
             SectionPos at) { return at.y == level ? section : nullptr; };
}

}  // namespace afterimage::minecraft
