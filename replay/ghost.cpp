#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>
#include <vector>

#include <afterimage/ghost.hpp>

#include "ghost_course.hpp"
#include "ghost_path.hpp"
#include "ghost_racer.hpp"
#include "limits.hpp"

namespace afterimage {
namespace {

Result<> check_ghost(const Replay& run, const GhostOptions& options) {
  constexpr std::uint32_t white = 0xFFFFFF;
  constexpr std::size_t most_trail_points = 4096;
  constexpr std::int64_t most_ticks = 131'072;  // Half an hour at 64 a second fits.
  constexpr double far = 1e6;
  // False for NaN too.
  const auto within = [](double value, double least, double most) {
    return least <= value && value <= most;
  };
  const GhostOptions::Trail& trail = options.trail;
  for (const auto& [holds, rule] : std::initializer_list<std::pair<bool, const char*>>{
           {run.actors().size() == 1, "a ghost's run must have one actor: see extract_ghost"},
           {run.ticks() <= most_ticks, "a ghost's run may have up to 131,072 ticks"},
           {options.name.size() <= max_name_size, "a ghost's name may have up to 1,024 bytes"},
           {options.colour <= white && trail.colour <= white, "a colour must be 0xRRGGBB"},
           {within(options.opacity, 0, 1), "a ghost's opacity must be from 0 to 1"},
           {trail.points <= most_trail_points, "a trail may have up to 4,096 points"},
           {trail.width > 0 && trail.width <= far, "a trail's width must be above 0"},
           {within(trail.fade, 0, 1), "a trail's fade must be from 0 to 1"},
           {!options.anchor || in_range(*options.anchor), "that anchor is too far out"},
           {within(options.tolerance, 0.001, far), "the tolerance must be from 0.001 to 1,000,000"},
           {within(options.margin, 0, options.tolerance),
            "the margin must be from 0 to the tolerance"}}) {
    if (!holds) {
      return fail(Errc::invalid, rule);
    }
  }
  return {};
}

}  // namespace

/// Its ticks are the path's.
struct Ghost::State {
  State(const Replay& run, GhostOptions given, GhostPath&& read, GhostCourse&& surveyed)
      : options{std::move(given)},
        origin{run.first_tick()},
        tick_rate{static_cast<double>(run.tick_rate())},
        path{std::move(read)},
        course{std::move(surveyed)} {
    trail.reserve(options.trail.points);
  }

  double ticks_in(std::chrono::nanoseconds time) const {
    return static_cast<double>(time.count()) * tick_rate / 1e9;
  }
  double start() const { return course.start_line().arrived; }
  /// What the race's clock says.
  double now() const {
    return start() + (options.sync == GhostSync::frame ? frames : ticks_in(raced));
  }

  double due() const;
  void show(double tick);
  void lay_trail();

  GhostOptions options;
  Tick origin;
  double tick_rate;
  GhostPath path;
  GhostCourse course;

  GhostRacer racer{course};
  std::chrono::nanoseconds lived{};  // Since it was made,
  std::chrono::nanoseconds raced{};  // and since the last restart.
  double frames = 0;

  double playhead = 0;
  std::optional<Sample> sample;
  bool teleported = false;
  std::vector<TrailPoint> trail;
};

/// The tick that the ghost should be at.
double Ghost::State::due() const {
  if (options.sync == GhostSync::distance) {
    return std::max(path.tick_after(path.at(start()).travelled + racer.travelled()), start());
  }
  if (options.sync == GhostSync::none) {
    return start() + std::fmod(ticks_in(lived), path.last_tick() + 1 - start());
  }
  return now();
}

void Ghost::State::show(double tick) {
  const double was = std::exchange(playhead, std::min(tick, path.last_tick()));
  teleported = playhead < was || path.at(playhead).stretch != path.at(was).stretch;
  sample = path.sample_at(playhead);
  lay_trail();
}

void Ghost::State::lay_trail() {
  trail.clear();
  const std::size_t most = options.trail.points;
  if (!sample || most == 0) {
    return;
  }
  const auto add = [&](Vec3 position) {
    const float age = static_cast<float>(trail.size()) / static_cast<float>(most);
    trail.push_back({position, options.opacity * (1 - options.trail.fade * age)});
  };
  if (playhead > std::floor(playhead)) {
    add(sample->position);
  }
  const auto behind = path.waypoints().first(static_cast<std::size_t>(playhead) + 1);
  for (const GhostPath::Waypoint& waypoint : std::views::reverse(behind)) {
    if (waypoint.stretch != behind.back().stretch || trail.size() == most) {
      break;
    }
    add(waypoint.sample->position);
  }
  std::ranges::reverse(trail);
}

Result<Ghost> Ghost::make(const Replay& run, GhostOptions options) {
  const BlockPos recorded = run.scenes().front().anchor;
  return check_ghost(run, options)
      .and_then([&] { return GhostPath::read(run, options.anchor.value_or(recorded) - recorded); })
      .and_then([&](GhostPath&& path) {
        return GhostCourse::survey(path, options.tolerance, options.margin)
            .map([&](GhostCourse&& course) {
              options.name = options.name.empty() ? run.actors().front().name : options.name;
              options.trail.colour = options.trail.colour.value_or(options.colour);
              return Ghost{std::make_unique<State>(run, std::move(options), std::move(path),
                                                   std::move(course))};
            });
      });
}

Ghost::Ghost(std::unique_ptr<State> state) : state_{std::move(state)} {
  state_->playhead = state_->start();
  restart();
}

Ghost::Ghost(Ghost&&) noexcept = default;
Ghost& Ghost::operator=(Ghost&&) noexcept = default;
Ghost::~Ghost() = default;

void Ghost::restart() {
  State& state = *state_;
  state.racer = GhostRacer{state.course};
  state.raced = {};
  state.frames = 0;
  state.show(state.due());
}

void Ghost::advance(std::chrono::nanoseconds elapsed, std::optional<Vec3> racer, bool teleported) {
  State& state = *state_;
  for (std::chrono::nanoseconds* clock : {&state.lived, &state.raced}) {
    *clock += std::clamp(elapsed, {}, std::chrono::nanoseconds::max() - *clock);
  }
  ++state.frames;
  if (racer && in_range(*racer)) {
    state.racer.move(*racer, teleported, state.now());
  }
  state.show(state.due());
}

const GhostOptions& Ghost::options() const {
  return state_->options;
}

const std::optional<Sample>& Ghost::sample() const {
  return state_->sample;
}

bool Ghost::teleported() const {
  return state_->teleported;
}

Tick Ghost::tick() const {
  return state_->origin + static_cast<std::int64_t>(state_->playhead);
}

std::span<const TrailPoint> Ghost::trail() const {
  return state_->trail;
}

const Sample& Ghost::start() const {
  return *state_->path.at(state_->course.first_tick()).sample;
}

Ghost::Seconds Ghost::duration() const {
  return Seconds{(state_->course.finish_line().arrived - state_->start()) / state_->tick_rate};
}

Ghost::Seconds Ghost::gap() const {
  return Seconds{state_->racer.ticks_behind(state_->now()) / state_->tick_rate};
}

double Ghost::progress() const {
  const double done = state_->racer.along() - state_->course.start_line().along;
  if (finished() || done <= 0) {
    return finished() ? 1 : 0;
  }
  return std::min(done / state_->course.blocks(), 1.0);
}

bool Ghost::finished() const {
  return state_->racer.finished();
}

}  // namespace afterimage
