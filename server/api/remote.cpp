#include "api/remote.hpp"

#include <algorithm>
#include <chrono>
#include <optional>
#include <string>

#include "api/values.hpp"
#include "limits.hpp"
#include "viewing/viewer.hpp"

namespace afterimage::api {
namespace {

using plugin::Control;
using viewing::Viewer;

constexpr std::size_t longest_wording = 512;

/// Nobody, for an empty name.
Outcome<std::optional<ActorIndex>> actor_of(const Replay& replay, const std::string& name) {
  if (name.empty()) {
    return std::nullopt;
  }
  const Result<Uuid> uuid = read_uuid(name);
  if (!uuid) {
    return refuse(uuid.error());
  }
  const auto found = std::ranges::find(replay.actors(), *uuid, &Actor::uuid);
  if (found == replay.actors().end()) {
    return refuse(Failure::NOT_FOUND, "the recording has no actor " + uuid->to_string());
  }
  return static_cast<ActorIndex>(found - replay.actors().begin());
}

Result<> steer(Playback& playback, const Control& control) {
  const auto bounded = [](std::int64_t ticks) { return std::clamp(ticks, -max_tick, max_tick); };
  Controls controls{playback};
  switch (control.action_case()) {
    case Control::kPause:
      control.pause() ? playback.pause() : playback.resume();
      return {};
    case Control::kToggle:
      return controls.toggle();
    case Control::kLoop:
      playback.loop(control.loop());
      return {};
    case Control::kSpeed:
      return playback.speed(control.speed());
    case Control::kFaster:
      controls.faster();
      return {};
    case Control::kSlower:
      controls.slower();
      return {};
    case Control::kSeek:
      return playback.seek(playback.replay().first_tick() + bounded(control.seek()));
    case Control::kSkip:
      return controls.skip(std::chrono::milliseconds{control.skip()});
    case Control::kStep:
      return controls.frame(bounded(control.step()));
    case Control::kRestart:
      return controls.restart();
    case Control::kNext:
      return controls.next(control.next());
    case Control::kPrevious:
      return controls.previous(control.previous());
    default:
      return fail(Errc::unsupported, "this version of Afterimage does not know that control");
  }
}

Result<> aim(Viewer& viewer, const Control& control, std::optional<ActorIndex> actor) {
  switch (control.action_case()) {
    case Control::kReveal:
      viewer.controls().reveal(control.reveal());
      return {};
    case Control::kSounds:
      viewer.controls().sounds(control.sounds());
      return {};
    case Control::kHighlight:
      return viewer.controls().highlight(actor);
    case Control::kFollow:
      return viewer.follow(actor);
    case Control::kGoTo:
      return viewer.go_to(actor);
    default:
      return viewer.cycle_follow();
  }
}

Outcome<> aim_all(const Control& control, const std::string& actor,
                  viewing::Performance& performance, std::span<Viewer* const> viewers) {
  return actor_of(performance.show().replay, actor).and_then([&](std::optional<ActorIndex> index) {
    return outcome_of(performance.control([&] {
      Result<> best = aim(*viewers.front(), control, index);
      for (Viewer* viewer : viewers.subspan(1)) {
        best = aim(*viewer, control, index) ? Result<>{} : best;
      }
      return best;
    }));
  });
}

Outcome<> reword(std::string& wording, const std::string& text) {
  if (text.size() > longest_wording) {
    return refuse(Failure::LIMIT, "a title or a caption may have 512 bytes");
  }
  wording = text;
  return {};
}

}  // namespace

Outcome<> press(const Control& control, viewing::Performance& performance,
                std::span<Viewer* const> viewers) {
  const auto steered = [&] {
    return performance.control([&] { return steer(performance.playback(), control); });
  };
  switch (control.action_case()) {
    case Control::kStatus:
      return {};
    case Control::kTitle:
      return reword(performance.wording().title, control.title());
    case Control::kCaption:
      return reword(performance.wording().caption, control.caption());
    case Control::kFollow:
      return aim_all(control, control.follow(), performance, viewers);
    case Control::kGoTo:
      return aim_all(control, control.go_to(), performance, viewers);
    case Control::kHighlight:
      return aim_all(control, control.highlight(), performance, viewers);
    case Control::kCycleFollow:
    case Control::kReveal:
    case Control::kSounds:
      return aim_all(control, {}, performance, viewers);
    case Control::kNext:
    case Control::kPrevious:
      return steered().map_error(as_missing);
    default:
      return outcome_of(steered());
  }
}

}  // namespace afterimage::api
