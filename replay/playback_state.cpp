#include "playback_state.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "blend.hpp"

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

Playback::State::State(Replay played, std::span<const BlockPos> given)
    : replay{std::move(played)},
      anchors{given.begin(), given.end()},
      playhead{replay.first_tick()},
      next_mark{replay.first_tick()} {}

BlockPos Playback::State::shift_at(Tick tick) const {
  if (anchors.empty()) {
    return {};
  }
  const auto scene = static_cast<std::size_t>(&replay.scene_at(tick) - replay.scenes().data());
  const std::size_t anchored = std::min(scene, anchors.size() - 1);
  return anchors[anchored] - replay.scenes()[anchored].anchor;
}

/// Finds the teleports between the frame on show and `tick`, and the marks to play on the way.
Result<> Playback::State::survey(Tick tick, std::optional<Tick> play_from) {
  const Tick here = shown.scene ? shown.playhead.tick : tick;
  const Tick after = std::min(here, tick);
  const Tick from = std::min(after + 1, play_from.value_or(after + 1));
  const Tick to = std::max(here, tick);
  return Reel::of(replay).for_each_segment(from, to, [&](const SegmentPtr& segment) {
    passed_segments_.push_back(segment);
    for (const RecordedMark& mark : segment->marks_in(from, to)) {
      if (mark.tick > after && mark.actor && is_teleport(mark)) {
        teleported_.push_back(*mark.actor);
      }
      if (play_from && mark.tick >= *play_from) {
        played_marks_.push_back(&mark);
      }
    }
  });
}

/// Does all of a frame that can fail, and draws nothing.
Result<> Playback::State::read_frame(Playhead target, Way way, std::optional<Tick> play_from) {
  const Playhead drawn = std::abs(speed) < 1 ? target : Playhead{target.tick};
  passed_segments_.clear();
  teleported_.clear();
  played_marks_.clear();

  Result<> read = coming_.compose(replay, drawn, shift_at(drawn.tick)).and_then([&]() -> Result<> {
    if (way == Way::play) {
      return survey(target.tick, play_from);
    }
    if (play_from) {
      for (const RecordedMark& mark : coming_.segment->marks_in(target.tick, target.tick)) {
        played_marks_.push_back(&mark);
      }
    }
    return {};
  });
  for (auto viewer = viewers.begin(); read && viewer != viewers.end(); ++viewer) {
    read = viewer->cue(replay, target.tick, way == Way::jump);
  }
  return read;
}

Result<> Playback::State::show(Playhead target, Way way, std::optional<Tick> play_from) {
  Result<> read = read_frame(target, way, play_from);
  if (!read) {
    return read;
  }
  coming_.leave_out([this](const Picture::Body& body) {
    return !hiding.empty() &&
           hides(hiding[static_cast<std::size_t>(body.index)], body.sample.flags);
  });
  hooks.before_frame(replay, coming_);
  const Passage passage{way == Way::jump, teleported_, played_marks_};
  for (Viewpoint& viewer : viewers) {
    if (Result<> drawn = viewer.draw(replay, shown, coming_, passage, most_spawns); !drawn) {
      read = std::move(drawn);
    }
  }
  std::swap(shown, coming_);
  playhead = target;

  if (play_from) {
    next_mark = target.tick + 1;
  } else if (way == Way::jump) {
    next_mark = target.tick;  // Playing on from a seek begins with the marks of its tick.
  } else {
    next_mark = std::min(next_mark, target.tick + 1);
  }
  ended = ended && target == last();
  for (const RecordedMark* mark : played_marks_) {
    if (on_mark && is_heard(mark->kind)) {
      heard_.push_back(*mark);
    }
  }
  hooks.after_frame(target.tick);
  return read;
}

Result<> Playback::State::advance(std::chrono::nanoseconds elapsed) {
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
  return show(std::clamp(moved(playhead, ticks), first(), last()), Way::play, play_from(next_mark));
}

// Each callback is copied for its call, since it may replace itself.

void Playback::State::report(PlaybackEvent event) const {
  if (const auto callback = on_event) {
    callback(event);
  }
}

void Playback::State::report_changes() {
  if (std::exchange(just_stopped, false)) {
    reported_playing_ = false;
    report(PlaybackEvent::stopped);
  }
  if (std::exchange(reported_playing_, !paused) == paused) {
    report(paused ? PlaybackEvent::paused : PlaybackEvent::started);
  }
  if (std::exchange(reported_tick_, playhead.tick) != playhead.tick) {
    report(PlaybackEvent::frame_changed);
  }
}

void Playback::State::run_callbacks(bool reached_end) {
  for (auto viewer = viewers.begin(); reached_end && viewer != viewers.end(); ++viewer) {
    viewer->sink->finished();
  }
  const std::vector<RecordedMark> heard = std::exchange(heard_, {});
  report_changes();
  for (const RecordedMark& mark : heard) {
    if (const auto callback = on_mark) {
      callback(mark);
    }
  }
  if (reached_end && ended) {
    report(PlaybackEvent::ended);
  }
  if (const auto callback = reached_end && ended ? on_end : nullptr) {
    callback();
  }
}

}  // namespace afterimage
