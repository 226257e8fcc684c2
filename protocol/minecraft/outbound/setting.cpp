#include "minecraft/outbound/setting.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "geometry.hpp"
#include "minecraft/dimension.hpp"
#include "minecraft/names.hpp"
#include "reel.hpp"

namespace afterimage::minecraft {
namespace {

constexpr std::int64_t stretches = 8;

/// The middle of a group, unless it is so scattered that nobody is near there.
Vec3 middle_of(const std::vector<Vec3>& places) {
  Vec3 middle;
  for (const Vec3 place : places) {
    middle = middle + place * (1.0 / static_cast<double>(places.size()));
  }
  const Vec3 nearest = std::ranges::min(places, {}, [&](Vec3 p) { return length(p - middle); });
  return length(nearest - middle) > 16 ? nearest : middle;
}

/// Where some actors are on the first tick that has any of them.
struct FirstSight {
  void add(Tick tick, Vec3 place) {
    if (places.empty() || tick < when) {
      places = {place};
      when = tick;
    } else if (tick == when) {
      places.push_back(place);
    }
  }

  Tick when;
  std::vector<Vec3> places;
};

/// What is learnt from the stretches of one scene.
struct Findings {
  void add(const Replay& replay, const Segment& segment, BlockPos anchor) {
    for (const Run& run : segment.runs) {
      const Vec3 place = segment.sample(run, run.range.first, anchor).position;
      (replay.actor(run.actor).is_player() ? players : others).add(run.range.first, place);
      visited.push_back(place);
    }
    for (const Frame& frame : segment.frames) {
      const std::int64_t y = BlockPos::containing(to_point(frame.position, anchor)).y;
      auto& least = frame.on_ground() ? lowest_standing : lowest;
      least = std::min(least.value_or(y), y);
    }
  }

  FirstSight players;
  FirstSight others;
  std::vector<Vec3> visited;  // By anyone, at any time.
  std::optional<std::int64_t> lowest_standing;
  std::optional<std::int64_t> lowest;
};

/// From the south and a little above.
Viewpoint looking_at(Vec3 subject) {
  return {.position = subject + Vec3{0, 3, 8}, .yaw = 180, .pitch = 25};
}

Vec3 middle_of_ground(const Scene& scene) {
  std::vector<Vec3> places;
  places.reserve(scene.ground.size());
  for (const Scene::Ground& ground : scene.ground) {
    places.push_back(ground.at.block().corner() + Vec3{8, 8, 8});
  }
  return middle_of(places);
}

/// The point of the scene's ground that is nearest to `point`, at the same height.
Vec3 over_ground(const Scene& scene, Vec3 point) {
  const auto within = [&](const Scene::Ground& ground) {
    const Vec3 corner = ground.at.block().corner();
    return Vec3{std::clamp(point.x, corner.x + 0.5, corner.x + 15.5), point.y,
                std::clamp(point.z, corner.z + 0.5, corner.z + 15.5)};
  };
  return within(std::ranges::min(scene.ground, {}, [&](const Scene::Ground& ground) {
    return length(within(ground) - point);
  }));
}

bool is_air(std::string_view block) {
  const std::string_view name = without_namespace(block);
  return name == "air" || name == "cave_air" || name == "void_air";
}

/// The highest place to stand that is above or below `point`, and not on the Nether's roof.
std::optional<std::int64_t> surface_at(const Replay& replay, const Scene& scene, Vec3 point) {
  constexpr std::int64_t nether_roof = 127;
  const bool roofed = without_namespace(scene.world.dimension) == "the_nether";
  const BlockPos column = BlockPos::containing(point);
  const SectionPos stack = SectionPos::containing(column);

  std::set<std::int64_t, std::greater<>> filled;
  for (const Scene::Ground& ground : scene.ground) {
    if (ground.at.x != stack.x || ground.at.z != stack.z) {
      continue;
    }
    const SectionPtr section = replay.section(ground).value_or(nullptr);
    for (std::int64_t y = ground.at.y * 16; section && y < ground.at.y * 16 + 16; ++y) {
      if (!is_air(section->block(Section::cell_of({column.x, y, column.z})))) {
        filled.insert(y);
      }
    }
  }
  const auto top = std::ranges::find_if(filled, [&](std::int64_t y) {
    return !filled.contains(y + 1) && !filled.contains(y + 2) && (!roofed || y < nether_roof);
  });
  return top == filled.end() ? std::nullopt : std::optional{*top + 1};
}

/// A view from the open air, since mobs are as likely to be in caves as on the surface.
Viewpoint overlooking(const Replay& replay, const Scene& scene, Vec3 subject) {
  Viewpoint view = looking_at(subject);
  view.position = over_ground(scene, view.position);
  if (const auto surface = surface_at(replay, scene, view.position)) {
    view.position.y = static_cast<double>(*surface);
  }
  return view;
}

/// Comes nearer to the subject if a wall is in the way, since a viewer cannot pass through one.
Viewpoint in_sight_of(Vec3 subject, const Land::Ground& ground) {
  constexpr int strides = 32;
  const BlockStates& blocks = Version::newest().blocks();
  const auto is_solid = [&](Vec3 point) {
    const BlockPos at = BlockPos::containing(point);
    const SectionPtr section = ground(SectionPos::containing(at));
    const auto state = section ? blocks.id(section->block(Section::cell_of(at))) : std::nullopt;
    return state && blocks.collides(*state);
  };
  const auto has_room = [&](Vec3 feet) {
    return std::ranges::none_of(std::array{0.0, 0.9, 1.8}, [&](double up) {
      return is_solid(feet + Vec3{0, up, -0.3}) || is_solid(feet + Vec3{0, up, 0.3});
    });
  };

  Viewpoint view = looking_at(subject);
  const Vec3 way = view.position - subject;
  bool has_found_room = false;
  for (int stride = 0; stride <= strides; ++stride) {
    const Vec3 feet = subject + way * (static_cast<double>(stride) / strides);
    if (has_room(feet)) {
      view.position = feet;
      has_found_room = true;
    } else if (has_found_room && is_solid(feet + Vec3{0, 1.62, 0})) {
      break;
    }
  }
  return view;
}

}  // namespace

Result<Setting> survey(const Replay& replay, const Scene& scene) {
  Findings found;
  Tick unseen = scene.first;
  for (std::int64_t i = 0; i <= stretches; ++i) {
    const Tick tick = scene.first + (scene.last - scene.first) * i / stretches;
    if (tick < unseen) {
      continue;
    }
    const auto segment = Reel::of(replay).segment_at(tick);
    if (!segment) {
      return fail(segment.error());
    }
    found.add(replay, **segment, scene.anchor);
    unseen = (*segment)->range.last() + 1;
  }

  // A capture is about its subject, who starts each scene at the anchor.
  const std::vector<Vec3> players =
      replay.header().captured ? std::vector{scene.anchor.corner()} : found.players.places;
  if (scene.ground.empty()) {
    const std::vector<Vec3>& actors = players.empty() ? found.others.places : players;
    const Vec3 subject = actors.empty() ? scene.anchor.corner() : middle_of(actors);
    return Setting{looking_at(subject),
                   found.lowest_standing.value_or(found.lowest.value_or(scene.anchor.y)), subject};
  }
  if (!players.empty()) {
    const Vec3 subject = middle_of(players);
    const Land::Ground ground = ground_of(replay, scene, {}, {}, [](const Error& /*hole*/) {});
    return Setting{.viewpoint = in_sight_of(subject, ground), .subject = subject};
  }
  const Vec3 subject = found.visited.empty() ? middle_of_ground(scene) : middle_of(found.visited);
  return Setting{.viewpoint = overlooking(replay, scene, subject), .subject = subject};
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
