#include "ghost_path.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "blend.hpp"
#include "geometry.hpp"
#include "reel.hpp"

namespace afterimage {

Result<GhostPath> GhostPath::read(const Replay& run, BlockPos shift) {
  GhostPath path;
  path.waypoints_.reserve(static_cast<std::size_t>(run.ticks()));

  const World* world = &run.scenes().front().world;
  const auto follow = [&](const SegmentPtr& segment) {
    const Scene& scene = run.scene_at(segment->range.first);
    for (const Run& stay : segment->runs) {
      for (Tick tick = stay.range.first; tick <= stay.range.last(); ++tick) {
        const bool teleported =
            *std::exchange(world, &scene.world) != scene.world ||
            std::ranges::any_of(segment->marks_in(tick, tick), is_teleport<ActorIndex>);
        path.add(static_cast<std::size_t>(tick - run.first_tick()),
                 segment->sample(stay, tick, scene.anchor + shift), teleported);
      }
    }
  };
  return Reel::of(run)
      .for_each_segment(run.first_tick(), run.last_tick(), follow)
      .and_then([&]() -> Result<GhostPath> {
        if (path.waypoints_.empty()) {
          return fail(Errc::invalid, "the run's actor is never there");
        }
        return std::move(path);
      });
}

void GhostPath::add(std::size_t tick, const Sample& sample, bool teleported) {
  const Waypoint last = waypoints_.empty() ? Waypoint{} : waypoints_.back();
  const bool joined = last.sample && tick == waypoints_.size() && !teleported &&
                      !is_leap(last.sample->position, sample.position, 1);
  // An absence is a stretch of its own.
  waypoints_.resize(tick, {std::nullopt, last.travelled, last.stretch + 1});
  if (joined) {
    const double step = length(sample.position - last.sample->position);
    waypoints_.push_back({sample, last.travelled + step, last.stretch});
  } else {
    waypoints_.push_back({sample, last.travelled, last.stretch + 2});
  }
}

std::optional<Sample> GhostPath::sample_at(double tick) const {
  const Waypoint& from = at(tick);
  const Waypoint& to = at(std::ceil(tick));
  if (!from.sample || &to == &from || to.stretch != from.stretch) {
    return from.sample;
  }
  return blend(*from.sample, *to.sample, tick - std::floor(tick));
}

double GhostPath::tick_after(double travelled) const {
  const auto to = std::ranges::lower_bound(waypoints_, travelled, {}, &Waypoint::travelled);
  if (to == waypoints_.begin() || to == waypoints_.end()) {
    return to == waypoints_.begin() ? 0 : last_tick();
  }
  const double early = (to->travelled - travelled) / (to->travelled - std::prev(to)->travelled);
  return static_cast<double>(to - waypoints_.begin()) - early;
}

}  // namespace afterimage
