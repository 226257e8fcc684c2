#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <afterimage/feed.hpp>
#include <afterimage/recorder.hpp>

#include "limits.hpp"
#include "take.hpp"
#include "tap.hpp"

namespace afterimage {

/// A recorder's life: recording, then stopped or cancelled, and the warnings on the way.
class Recorder::State final : public FeedReader {
 public:
  State(FeedState& feed, Anchor anchor, RecorderOptions options)
      : options_{std::move(options)}, tick_rate_{feed.tick_rate} {
    bring_within(options_.player_look_steps, "player_look_steps", min_look_steps, max_look_steps);
    bring_within(options_.other_look_steps, "other_look_steps", min_look_steps, max_look_steps);
    bring_within(options_.position_tolerance, "position_tolerance", 0, max_position_tolerance);
    bring_within(options_.angle_tolerance, "angle_tolerance", 0, max_angle_tolerance);
    bring_within(options_.max_actors, "max_actors", 1, max_actors_at_once);
    bring_within(options_.max_block_changes, "max_block_changes", 0, max_block_changes);
    bring_within(options_.max_duration, "max_duration", std::chrono::seconds{1},
                 std::chrono::days{1});
    bring_within(options_.max_bytes, "max_bytes", std::size_t{1} << 20, max_file_size);

    if (Result<> sound = check(feed, anchor).and_then([&] { return check(options_.header); })) {
      take_.emplace(feed, anchor, options_);
    } else {
      warnings_.push_back("nothing is recorded: " + sound.error().message);
      outcome_ = fail(sound.error());
    }
  }

  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() override { end_take(); }

  bool recording() const { return take_.has_value(); }

  /// `state` is null in a recorder that was moved from.
  template <class Call>
  static Result<> with_take(const std::shared_ptr<State>& state, Call call) {
    if (!state || !state->take_) {
      return fail(Errc::invalid, "the recorder is no longer recording");
    }
    return call(*state->take_);
  }

  static Result<Tapped> attach(const std::shared_ptr<State>& state, std::shared_ptr<Tap> tap) {
    const auto connect = [&](Take& take) -> Result<> {
      if (state->tap_) {
        return fail(Errc::invalid, "the recorder already has a journal");
      }
      if (take.tape().range()) {
        return fail(Errc::invalid, "a journal must be started before its recorder's first tick");
      }
      state->tap_ = std::move(tap);
      take.tape().attach(*state->tap_);
      return {};
    };
    const auto stop = [weak = std::weak_ptr{state}] {
      if (const std::shared_ptr<State> alive = weak.lock()) {
        alive->stop();
      }
    };
    return with_take(state, connect).map([&] {
      return Tapped{state->options_.header, state->tick_rate_, state->options_.max_bytes, stop};
    });
  }

  Result<Replay> stop() {
    finish();
    after_tick();
    return outcome_;
  }

  void interrupt() {
    if (take_) {
      take_->tape().dropped().interrupted = true;
      stop();
    }
  }

  void cancel() {
    outcome_ = cancelled();
    end_take();
  }

  static Result<Replay> cancelled() { return fail(Errc::invalid, "the recorder was cancelled"); }

  void read_tick(Tick tick) override {
    if (!take_) {
      return;
    }
    if (std::optional<std::string> warning = tap_ ? tap_->warning() : std::nullopt) {
      warnings_.push_back(*std::move(warning));
    }
    if (take_->read_tick(tick)) {
      warn_of(take_->dropped());
    } else {
      finish();
    }
  }

  void after_tick() override {
    for (const std::string& warning : std::exchange(warnings_, {})) {
      if (options_.on_warning) {
        options_.on_warning(warning);
      }
    }
  }

  void feed_destroyed() override { end_take(); }

  bool keeps(std::string_view channel) const override { return take_ && take_->follows(channel); }

 private:
  template <class T>
  void bring_within(T& option, std::string_view name, std::type_identity_t<T> least,
                    std::type_identity_t<T> most) {
    if (const bool within = least <= option && option <= most; !within) {
      option = option > most ? most : least;  // What is not a number is neither.
      warnings_.push_back(std::string{name} + " is out of range; the nearest value in it is used");
    }
  }

  void finish() {
    if (take_) {
      outcome_ = std::move(*take_).finish();
      end_take();
      warn_of(outcome_->dropped());
    }
  }

  void end_take() {
    take_.reset();
    if (tap_) {
      std::exchange(tap_, nullptr)->end(outcome_);
    }
  }

  void warn_of(const Dropped& dropped) {
    const auto began = [&](auto Dropped::* what) {
      return dropped.*what != 0 && warned_.*what == 0;
    };
    if (began(&Dropped::actors)) {
      warnings_.push_back("more than " + std::to_string(options_.max_actors) +
                          " actors at once: the newest are left out");
    }
    if (began(&Dropped::block_changes)) {
      warnings_.push_back("more than " + std::to_string(options_.max_block_changes) +
                          " block changes: the arena stops changing from here on");
    }
    if (began(&Dropped::marks)) {
      warnings_.emplace_back("more than 4096 marks in one tick: the rest of them are left out");
    }
    if (began(&Dropped::sections)) {
      warnings_.emplace_back("more than 65536 sections of ground: the rest are left out");
    }
    if (began(&Dropped::ending)) {
      warnings_.push_back(
          "the recording reached its limit of " + std::to_string(options_.max_duration.count()) +
          " seconds or " + std::to_string(options_.max_bytes >> 20) +
          " MiB, or its ticks leapt too far, and it stopped; what came before is kept");
    }
    warned_ = dropped;
  }

  RecorderOptions options_;
  int tick_rate_;
  std::shared_ptr<Tap> tap_;
  std::optional<Take> take_;
  Result<Replay> outcome_ = cancelled();
  Dropped warned_;
  std::vector<std::string> warnings_;
};

Recorder::Recorder(Feed& feed, Anchor anchor, RecorderOptions options)
    : state_{std::make_shared<State>(FeedState::of(feed), anchor, std::move(options))} {
  FeedState::of(feed).readers.emplace_back(state_);
}

Result<> Recorder::follow(ActorId actor) {
  return State::with_take(state_, [&](Take& take) { return take.follow(actor); });
}

Result<> Recorder::follow(const Channel& channel) {
  return State::with_take(state_, [&](Take& take) { return take.follow(channel); });
}

Result<> Recorder::watch(double radius) {
  return State::with_take(state_, [&](Take& take) { return take.watch(radius); });
}

Result<> Recorder::block(BlockPos at, std::string_view became, std::string_view was) {
  return State::with_take(state_, [&](Take& take) { return take.block(at, became, was); });
}

Result<> Recorder::explosion(Vec3 at, double power, std::span<const BlockChange> changes) {
  Result<> result = mark({.kind = marks::explosion, .place = at, .numbers = {power}});
  for (const BlockChange& change : changes) {
    result = result.and_then([&] { return block(change.at, change.became, change.was); });
  }
  return result;
}

Result<> Recorder::reset() {
  return State::with_take(state_, [](Take& take) {
    take.reset();
    return Result<>{};
  });
}

Result<> Recorder::mark(Mark mark) {
  return State::with_take(state_, [&](Take& take) {
    return is_private(mark) ? Result<>{} : take.mark(std::move(mark));
  });
}

Result<> Recorder::mark_at(std::string kind, Vec3 place, std::string text) {
  return mark({.kind = std::move(kind), .place = place, .text = std::move(text)});
}

Result<> Recorder::cut_to(Anchor anchor) {
  return State::with_take(state_, [&](Take& take) { return take.cut_to(anchor); });
}

bool Recorder::recording() const {
  return state_ && state_->recording();
}

Result<Replay> Recorder::stop() {
  const std::shared_ptr<State> state = state_;  // A warning may destroy this recorder.
  return state ? state->stop() : State::cancelled();
}

void Recorder::interrupt() {
  if (const std::shared_ptr<State> state = state_) {  // As in `stop`.
    state->interrupt();
  }
}

void Recorder::cancel() {
  if (state_) {
    state_->cancel();
  }
}

Result<Tapped> Tap::attach(Recorder& recorder, std::shared_ptr<Tap> tap) {
  return Recorder::State::attach(recorder.state_, std::move(tap));
}

}  // namespace afterimage
