#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <afterimage/playback.hpp>

#include "drawing.hpp"
#include "picture.hpp"

namespace afterimage {
namespace {

bool is_heard(std::string_view kind) {
  return kind == marks::chat || kind == marks::death || kind == marks::respawn ||
         kind == marks::teleport || kind == marks::totem || !marks::is_built_in(kind);
}

Playhead moved(Playhead from, double ticks) {
  // Ten steps of a tenth must make a tick, though their sum in floating point falls just short.
  constexpr double slack = 1e-9;
  const double total = from.fraction + ticks;
  const double whole = std::floor(total + slack);
  const double fraction = total - whole;
  return {from.tick + static_cast<std::int64_t>(whole), fraction < slack ? 0 : fraction};
}

}  // namespace

struct Playback::State {
  struct Viewer {
    Sink* sink;
    bool caught_up = false;
  };

  /// How a frame is reached.
  enum class Way { play, jump };

  State(Replay played, std::span<const BlockPos> given)
      : replay{std::move(played)},
        anchors{given.begin(), given.end()},
        playhead{replay.first_tick()},
        next_mark{replay.first_tick()} {}

  Playhead first() const { return {replay.first_tick()}; }
  Playhead last() const { return {replay.last_tick()}; }

  BlockPos shift_at(Tick tick) const {
    if (anchors.empty()) {
      return {};
    }
    const auto scene = static_cast<std::size_t>(&replay.scene_at(tick) - replay.scenes().data());
    const std::size_t anchored = std::min(scene, anchors.size() - 1);
    return anchors[anchored] - replay.scenes()[anchored].anchor;
  }

  /// Finds the teleports between the frame on show and `tick`, and the marks to play on the way.
  Result<> survey(Tick tick, std::optional<Tick> play_from) {
    const Tick here = shown.scene ? shown.playhead.tick : tick;
    const Tick after = std::min(here, tick);
    const Tick from = std::min(after + 1, play_from.value_or(after + 1));
    const Tick to = std::max(here, tick);
    return replay.reel().for_each_segment(from, to, [&](const SegmentPtr& segment) {
      passed_segments.push_back(segment);
      for (const RecordedMark& mark : segment->marks_in(from, to)) {
        if (mark.tick > after && mark.actor && is_teleport(mark)) {
          teleported.push_back(*mark.actor);
        }
        if (play_from && mark.tick >= *play_from) {
          played_marks.push_back(&mark);
        }
      }
    });
  }

  /// Draws the frame for `target`. With `play_from`, it plays the marks from there up to it.
  Result<> show(Playhead target, Way way, std::optional<Tick> play_from) {
    const Playhead drawn = std::abs(speed) < 1 ? target : Playhead{target.tick};
    passed_segments.clear();
    teleported.clear();
    played_marks.clear();

    Result<> read = coming.compose(replay, drawn, shift_at(drawn.tick)).and_then([&]() -> Result<> {
      if (way == Way::play) {
        return survey(target.tick, play_from);
      }
      if (play_from) {
        for (const RecordedMark& mark : coming.segment->marks_in(target.tick, target.tick)) {
          played_marks.push_back(&mark);
        }
      }
      return {};
    });
    if (!read) {
      return read;
    }

    const Picture nothing;
    for (Viewer& viewer : viewers) {
      const bool caught_up = std::exchange(viewer.caught_up, true);
      draw(*viewer.sink, replay, caught_up ? shown : nothing, coming,
           {way == Way::jump && caught_up, teleported, played_marks});
    }
    std::swap(shown, coming);
    playhead = target;

    if (play_from) {
      next_mark = target.tick + 1;
    } else if (way == Way::jump) {
      next_mark = target.tick;  // Playing on from a seek begins with the marks of its tick.
    } else {
      next_mark = std::min(next_mark, target.tick + 1);
    }
    ended = ended && target == last();
    for (const RecordedMark* mark : played_marks) {
      if (on_mark && is_heard(mark->kind)) {
        heard.push_back(*mark);
      }
    }
    return {};
  }

  Result<> advance(std::chrono::nanoseconds elapsed) {
    if (paused) {
      return show(playhead, Way::play, std::nullopt);
    }
    const bool forwards = speed > 0;
    const auto play_from = [&](Tick tick) { return forwards ? std::optional{tick} : std::nullopt; };
    if (shown.scene == nullptr || elapsed.count() <= 0) {
      return show(playhead, Way::play, play_from(next_mark));
    }
    if (looping && playhead == (forwards ? last() : first())) {
      const Playhead start = forwards ? first() : last();
      return show(start, Way::jump, play_from(start.tick));
    }
    const double ticks = static_cast<double>(elapsed.count()) * replay.tick_rate() * speed / 1e9;
    return show(std::clamp(moved(playhead, ticks), first(), last()), Way::play,
                play_from(next_mark));
  }

  /// Each callback is copied for its call, since it may replace itself.
  void run_callbacks(bool reached_end) {
    for (const RecordedMark& mark : std::exchange(heard, {})) {
      if (const auto callback = on_mark) {
        callback(mark);
      }
    }
    if (const auto callback = reached_end && ended ? on_end : nullptr) {
      callback();
    }
  }

  void dismiss(const Viewer& viewer) const {
    if (viewer.caught_up) {
      draw(*viewer.sink, replay, shown, {});
    }
  }

  Replay replay;
  std::vector<BlockPos> anchors;
  std::vector<Viewer> viewers;

  Playhead playhead;
  Tick next_mark;  // The first tick whose marks have not been played.
  double speed = 1;
  bool paused = false;
  bool looping = false;
  bool ended = false;  // `on_end` has been told of this stay at the last tick.

  std::function<void(const RecordedMark&)> on_mark;
  std::function<void()> on_end;
  std::vector<RecordedMark> heard;

  Picture shown;
  // The rest is scratch for `show`, kept so that a frame allocates nothing.
  Picture coming;
  std::vector<SegmentPtr> passed_segments;
  std::vector<ActorIndex> teleported;
  std::vector<const RecordedMark*> played_marks;
};

Playback::Playback(Replay replay, BlockPos anchor, Sink& sink)
    : Playback{std::move(replay), std::span{&anchor, 1}, sink} {}

Playback::Playback(Replay replay, std::span<const BlockPos> anchors, Sink& sink)
    : state_{std::make_shared<State>(std::move(replay), anchors)} {
  join(sink);
}

Playback::Playback(const Replay& replay, Sink& sink)
    : Playback{replay, replay.scenes().front().anchor, sink} {}

Playback::Playback(Playback&& other) noexcept = default;

Playback& Playback::operator=(Playback&& other) noexcept {
  Playback old{std::move(other)};
  std::swap(state_, old.state_);
  return *this;
}

// NOLINTNEXTLINE(bugprone-exception-escape): it takes comparing two variants for a throw.
Playback::~Playback() {
  if (state_) {
    state_->on_mark = nullptr;  // The state outlives this if a callback is what destroys it.
    state_->on_end = nullptr;
    for (const State::Viewer& viewer : state_->viewers) {
      state_->dismiss(viewer);
    }
  }
}

void Playback::join(Sink& sink) {
  if (std::ranges::find(state_->viewers, &sink, &State::Viewer::sink) == state_->viewers.end()) {
    state_->viewers.push_back({&sink});
  }
}

void Playback::leave(Sink& sink) {
  const auto viewer = std::ranges::find(state_->viewers, &sink, &State::Viewer::sink);
  if (viewer != state_->viewers.end()) {
    state_->dismiss(*viewer);
    state_->viewers.erase(viewer);
  }
}

Result<> Playback::advance(std::chrono::nanoseconds elapsed) {
  const std::shared_ptr<State> state = state_;
  return state->advance(elapsed).map([&] {
    const bool at_end =
        !state->paused && !state->looping && state->speed > 0 && state->playhead == state->last();
    state->run_callbacks(at_end && !std::exchange(state->ended, true));
  });
}

void Playback::pause() {
  state_->paused = true;
}

void Playback::resume() {
  state_->paused = false;
}

bool Playback::paused() const {
  return state_->paused;
}

Result<> Playback::speed(double speed) {
  if (std::isnan(speed) || std::abs(speed) < min_speed || std::abs(speed) > max_speed) {
    return fail(Errc::invalid, "the speed must be from 0.0625 to 8, or as much below 0 to reverse");
  }
  state_->speed = speed;
  return {};
}

double Playback::speed() const {
  return state_->speed;
}

void Playback::loop(bool loop) {
  state_->looping = loop;
}

bool Playback::looping() const {
  return state_->looping;
}

Result<> Playback::seek(Tick tick) {
  const Playhead target = std::clamp(Playhead{tick}, state_->first(), state_->last());
  return state_->show(target, State::Way::jump, std::nullopt);
}

Result<> Playback::step(std::int64_t ticks) {
  const std::shared_ptr<State> state = state_;
  pause();
  const Tick from = tick();
  // Between two ticks, one step back is to the earlier.
  const std::int64_t on = ticks < 0 && state->shown.playhead.fraction > 0 ? ticks + 1 : ticks;
  const Tick to = from + std::clamp(on, state->first().tick - from, state->last().tick - from);
  const auto way = to == from + 1 ? State::Way::play : State::Way::jump;
  return state->show({to}, way, to > from ? std::optional{to} : std::nullopt).map([&] {
    state->run_callbacks(false);
  });
}

Tick Playback::tick() const {
  return state_->playhead.tick;
}

const Replay& Playback::replay() const {
  return state_->replay;
}

void Playback::on_mark(std::function<void(const RecordedMark&)> callback) {
  state_->on_mark = std::move(callback);
}

void Playback::on_end(std::function<void()> callback) {
  state_->on_end = std::move(callback);
}

std::optional<Vec3> Playback::place_of(const RecordedMark& mark) const {
  return afterimage::place_of(state_->replay, mark, state_->shift_at(mark.tick));
}

}  // namespace afterimage
