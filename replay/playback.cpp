#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <afterimage/playback.hpp>

#include "drawing.hpp"
#include "playback_state.hpp"

namespace afterimage {

Playback::Playback(Replay replay, BlockPos anchor, Sink& sink)
    : Playback{std::move(replay), std::span{&anchor, 1}, sink} {}

Playback::Playback(Replay replay, std::span<const BlockPos> anchors, Sink& sink)
    : Playback{std::move(replay), anchors} {
  join(sink);
}

Playback::Playback(Replay replay, std::span<const BlockPos> anchors)
    : state_{std::make_shared<State>(std::move(replay), anchors)} {}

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
    state_->on_event = nullptr;
    for (Viewpoint& viewer : state_->viewers) {
      viewer.clear(state_->replay, state_->shown);
    }
  }
}

void Playback::join(Sink& sink) {
  const auto viewer = std::ranges::find(state_->viewers, &sink, &Viewpoint::sink);
  if (viewer == state_->viewers.end()) {
    state_->viewers.emplace_back(sink, state_->camera);
  } else {
    viewer->clear(state_->replay, state_->shown);
  }
}

void Playback::leave(Sink& sink) {
  const auto viewer = std::ranges::find(state_->viewers, &sink, &Viewpoint::sink);
  if (viewer != state_->viewers.end()) {
    viewer->clear(state_->replay, state_->shown);
    state_->viewers.erase(viewer);
  }
}

std::size_t Playback::viewers() const {
  return state_->viewers.size();
}

Result<> Playback::advance(std::chrono::nanoseconds elapsed) {
  const std::shared_ptr<State> state = state_;
  return state->advance(elapsed).map([&] {
    const bool at_end =
        !state->paused && !state->looping && state->speed > 0 && state->playhead == state->last();
    state->run_callbacks(at_end && !std::exchange(state->ended, true));
  });
}

Result<> Playback::draw() {
  return state_->show(state_->playhead, State::Way::play, std::nullopt);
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

Result<> Playback::stop() {
  return seek(replay().first_tick()).map([this] { state_->paused = state_->just_stopped = true; });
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

void Playback::spread_spawns(std::size_t per_frame) {
  state_->most_spawns = per_frame == 0 ? std::numeric_limits<std::size_t>::max() : per_frame;
}

void Playback::hide(const Adapter& adapter) {
  state_->hiding.clear();
  for (const Actor& actor : replay().actors()) {
    state_->hiding.push_back(hiding_of(adapter, actor.kind));
  }
}

void Playback::hook(Hooks hooks, std::function<void(std::string_view)> log) {
  state_->hooks = {std::move(hooks), std::move(log)};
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

void Playback::on_event(std::function<void(PlaybackEvent)> callback) {
  state_->on_event = std::move(callback);
}

std::optional<Vec3> Playback::place_of(const RecordedMark& mark) const {
  return afterimage::place_of(state_->replay, mark, state_->shift_at(mark.tick));
}

}  // namespace afterimage
