#include <algorithm>
#include <cmath>
#include <ranges>
#include <string>
#include <vector>

#include <afterimage/controls.hpp>

#include "playback_state.hpp"

namespace afterimage {
namespace {

enum class Direction : std::int8_t { back = -1, on = 1 };

bool is_wanted(std::string_view kind, std::string_view asked_for) {
  return asked_for.empty() ? kind == marks::attack || kind == marks::death : kind == asked_for;
}

/// The nearest tick, at `from` or beyond it, that is in a stretch of such marks.
std::optional<Tick> next_likely(const Census& census, std::string_view asked_for, Tick from,
                                Direction way) {
  std::optional<Tick> nearest;
  for (const auto& [kind, ranges] : census.stretches) {
    if (!is_wanted(kind, asked_for)) {
      continue;
    }
    if (way == Direction::on) {
      if (const auto range = std::ranges::lower_bound(ranges, from, {}, &TickRange::last);
          range != ranges.end()) {
        const Tick tick = std::max(from, range->first);
        nearest = std::min(tick, nearest.value_or(tick));
      }
    } else if (const auto later = std::ranges::upper_bound(ranges, from, {}, &TickRange::first);
               later != ranges.begin()) {
      const Tick tick = std::min(from, std::prev(later)->last());
      nearest = std::max(tick, nearest.value_or(tick));
    }
  }
  return nearest;
}

/// The tick of the nearest such mark, at `from` or beyond it.
Result<Tick> find_mark(const Reel& reel, std::string_view kind, Tick from, Direction way) {
  const auto wanted = [kind](const RecordedMark& mark) { return is_wanted(mark.kind, kind); };
  while (const std::optional<Tick> tick = next_likely(reel.contents().census, kind, from, way)) {
    const Result<SegmentPtr> segment = reel.segment_at(*tick);
    if (!segment) {
      return fail(segment.error());
    }
    const TickRange range = (*segment)->range;
    const bool on = way == Direction::on;
    const auto marks = (*segment)->marks_in(on ? *tick : range.first, on ? range.last() : *tick);
    if (auto found = marks | std::views::filter(wanted); !found.empty()) {
      return on ? found.front().tick : found.back().tick;
    }
    from = on ? range.last() + 1 : range.first - 1;
  }
  return fail(Errc::invalid, std::string{"there is no "} +
                                 (way == Direction::on ? "later " : "earlier ") +
                                 std::string{kind.empty() ? "attack or death" : kind});
}

Result<> seek_ahead_of(Playback& playback, std::string_view kind, Tick from, Direction way) {
  return find_mark(Reel::of(playback.replay()), kind, from, way).and_then([&](Tick mark) {
    return playback.seek(mark - playback.replay().tick_rate());
  });
}

/// The first player after `actor` who is there at `tick`, which is in the replay. In one that has
/// no players, any actor will do.
Result<std::optional<ActorIndex>> next_in_turn(const Replay& replay, Tick tick,
                                               std::optional<ActorIndex> actor) {
  const bool has_players = std::ranges::any_of(replay.actors(), &Actor::is_player);
  return Reel::of(replay).segment_at(tick).map([&](const SegmentPtr& segment) {
    const auto run = std::ranges::find_if(segment->runs, [&](const Run& candidate) {
      return candidate.actor > actor && candidate.range.contains(tick) &&
             (!has_players || replay.actor(candidate.actor).is_player());
    });
    return run == segment->runs.end() ? std::nullopt : std::optional{run->actor};
  });
}

Result<> check_cast(const Replay& replay, std::optional<ActorIndex> actor) {
  if (actor && static_cast<std::size_t>(*actor) >= replay.actors().size()) {
    return fail(Errc::invalid, "this recording has no such actor");
  }
  return {};
}

void set_pace(Playback& playback, double exponent) {
  const double pace = std::clamp(std::exp2(exponent), Playback::min_speed, Playback::max_speed);
  static_cast<void>(playback.speed(std::copysign(pace, playback.speed())));  // It is in range.
}

/// Changes one viewer's camera, or with none everybody's.
template <class State, class Field>
void aim(State& state, const Sink* sink, Field Camera::* field, Field value) {
  if (sink == nullptr) {
    state.camera.*field = value;
  }
  for (auto& viewer : state.viewers) {
    if (sink == nullptr || viewer.sink == sink) {
      viewer.camera.*field = value;
    }
  }
}

}  // namespace

Result<> Controls::toggle() {
  const Playback::State& state = *playback_->state_;
  if (!state.looping && state.playhead == (state.speed > 0 ? state.last() : state.first())) {
    return restart();
  }
  state.paused ? playback_->resume() : playback_->pause();
  return {};
}

Result<> Controls::skip(std::chrono::milliseconds time) {
  const Replay& replay = playback_->replay();
  const double ticks = std::chrono::duration<double>{time}.count() * replay.tick_rate();
  const auto most = static_cast<double>(replay.ticks());
  return playback_->seek(playback_->tick() + std::llround(std::clamp(ticks, -most, most)));
}

void Controls::faster() {
  set_pace(*playback_, std::floor(std::log2(std::abs(playback_->speed()))) + 1);
}

void Controls::slower() {
  set_pace(*playback_, std::ceil(std::log2(std::abs(playback_->speed()))) - 1);
}

Result<> Controls::restart() {
  return playback_->seek(playback_->replay().first_tick()).and_then([this] {
    playback_->resume();
    return playback_->speed(std::abs(playback_->speed()));
  });
}

Result<> Controls::next(std::string_view kind) {
  const Tick landed_for = playback_->tick() + playback_->replay().tick_rate();
  return seek_ahead_of(*playback_, kind, landed_for + 1, Direction::on);
}

Result<> Controls::previous(std::string_view kind) {
  const Replay& replay = playback_->replay();
  const Tick now = playback_->tick();
  // At the start there is nowhere earlier to land.
  const bool undoes_next = playback_->paused() && now > replay.first_tick();
  const Tick from = undoes_next ? std::min(now + replay.tick_rate() - 1, replay.last_tick()) : now;
  return seek_ahead_of(*playback_, kind, from, Direction::back);
}

Result<> Controls::follow(std::optional<ActorIndex> actor) {
  return check_cast(playback_->replay(), actor).map([&] {
    aim(*playback_->state_, viewer_, &Camera::followed, actor);
  });
}

Result<> Controls::cycle_follow() {
  return next_in_turn(playback_->replay(), playback_->tick(), camera().followed)
      .and_then([this](std::optional<ActorIndex> actor) { return follow(actor); });
}

Result<> Controls::go_to(ActorIndex actor) {
  const Replay& replay = playback_->replay();
  return check_cast(replay, actor)
      .and_then([&] { return replay.sample(actor, playback_->tick()); })
      .and_then([&](const std::optional<Sample>& sample) -> Result<> {
        if (!sample) {
          return fail(Errc::invalid, "that actor is not there at this moment");
        }
        for (Viewpoint& viewer : playback_->state_->viewers) {
          if (viewer_ == nullptr || viewer.sink == viewer_) {
            viewer.destination = viewer.visited = actor;
          }
        }
        return follow(std::nullopt);
      });
}

Result<> Controls::go_to_next() {
  const std::vector<Viewpoint>& viewers = playback_->state_->viewers;
  const auto viewer = std::ranges::find_if(
      viewers, [this](const Viewpoint& one) { return viewer_ == nullptr || one.sink == viewer_; });
  const auto after = [this](std::optional<ActorIndex> actor) {
    return next_in_turn(playback_->replay(), playback_->tick(), actor);
  };
  return after(viewer == viewers.end() ? std::nullopt : viewer->visited)
      .and_then([&](std::optional<ActorIndex> next) { return next ? next : after(std::nullopt); })
      .and_then([this](std::optional<ActorIndex> next) {
        return next ? go_to(*next) : fail(Errc::invalid, "nobody is there at this moment");
      });
}

Result<> Controls::highlight(std::optional<ActorIndex> actor) {
  return check_cast(playback_->replay(), actor).map([&] {
    aim(*playback_->state_, viewer_, &Camera::highlighted, actor);
  });
}

void Controls::reveal(bool on) {
  aim(*playback_->state_, viewer_, &Camera::reveals, on);
}

void Controls::sounds(bool on) {
  aim(*playback_->state_, viewer_, &Camera::sounds, on);
}

Camera Controls::camera() const {
  const Playback::State& state = *playback_->state_;
  const auto viewer = std::ranges::find(state.viewers, viewer_, &Viewpoint::sink);
  return viewer == state.viewers.end() ? state.camera : viewer->camera;
}

void Controls::leave() {
  if (viewer_ != nullptr) {
    playback_->leave(*viewer_);
    return;
  }
  while (playback_->viewers() > 0) {
    playback_->leave(*playback_->state_->viewers.back().sink);
  }
}

}  // namespace afterimage
