#include "viewing/steering.hpp"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <optional>
#include <string>

#include <boost/algorithm/string/case_conv.hpp>

#include "viewing/viewer.hpp"

namespace afterimage::viewing {
namespace {

/// Far beyond any recording, and far short of overflowing a tick or a count of milliseconds.
constexpr double most_ticks = 1e15;

/// A decimal comma is as good as a point.
std::optional<double> parse_number(std::string_view text) {
  std::string digits{text.substr(text.starts_with('+') ? 1 : 0)};
  std::ranges::replace(digits, ',', '.');
  double value = 0;
  const char* end = digits.data() + digits.size();
  const auto read = std::from_chars(digits.data(), end, value, std::chars_format::fixed);
  return read.ec == std::errc{} && read.ptr == end && std::isfinite(value) ? std::optional{value}
                                                                           : std::nullopt;
}

std::int64_t to_ticks(double ticks) {
  return std::llround(std::clamp(ticks, -most_ticks, most_ticks));
}

/// With no word, it is turned over.
Result<bool> parse_switch(std::string_view word, bool is_on) {
  if (word.empty()) {
    return !is_on;
  }
  if (const auto found = find_word({"off", "on"}, word)) {
    return *found == 1;
  }
  return refuse("Write on or off, not \"{}\".", word);
}

/// Nobody, for no name.
Result<std::optional<ActorIndex>> find_actor(const Viewer& viewer, std::string_view name) {
  const auto found = name.empty() ? std::nullopt : find_word(viewer.show()->labels, name);
  if (!found && !name.empty()) {
    return refuse("\"{}\" is not in this recording.", name);
  }
  return found ? std::optional{static_cast<ActorIndex>(*found)} : std::nullopt;
}

Playback& playback_of(Viewer& viewer) {
  return viewer.performance()->playback();
}

/// An outline shows through the live world's walls, and a recording may be only seconds old.
Result<> check_may_outline(const Viewer& viewer) {
  if (!viewer.on_stage() && !viewer.is_staff()) {
    return refuse("In the live world that is for staff. It works on a stage.");
  }
  return {};
}

}  // namespace

namespace steering {

Result<> pause(Viewer& viewer, std::string_view /*nothing*/) {
  playback_of(viewer).pause();
  return {};
}

Result<> resume(Viewer& viewer, std::string_view /*nothing*/) {
  playback_of(viewer).resume();
  return {};
}

Result<> toggle(Viewer& viewer, std::string_view /*nothing*/) {
  return viewer.controls().toggle();
}

Result<> speed(Viewer& viewer, std::string_view number) {
  number.remove_suffix(number.ends_with('x') ? 1 : 0);
  const std::optional<double> speed = parse_number(number);
  if (!speed || !playback_of(viewer).speed(*speed)) {
    return refuse(
        "The speed is a number from 0.0625 to 8. Put a minus before it to play backwards.");
  }
  return {};
}

Result<> faster(Viewer& viewer, std::string_view /*nothing*/) {
  viewer.controls().faster();
  return {};
}

Result<> slower(Viewer& viewer, std::string_view /*nothing*/) {
  viewer.controls().slower();
  return {};
}

Result<> seek(Viewer& viewer, std::string_view time) {
  const Replay& replay = viewer.show()->replay;
  return parse_time(time, replay.tick_rate()).and_then([&](std::int64_t ticks) {
    return playback_of(viewer).seek(replay.first_tick() + ticks);
  });
}

Result<> skip(Viewer& viewer, std::string_view time) {
  const int tick_rate = viewer.show()->replay.tick_rate();
  return parse_time(time.empty() ? "5" : time, tick_rate).and_then([&](std::int64_t ticks) {
    const std::chrono::duration<double> seconds{static_cast<double>(ticks) / tick_rate};
    return viewer.controls().skip(std::chrono::round<std::chrono::milliseconds>(seconds));
  });
}

Result<> frame(Viewer& viewer, std::string_view ticks) {
  const std::optional<double> count = ticks.empty() ? 1 : parse_number(ticks);
  if (!count || *count != std::floor(*count)) {
    return refuse("Step by a whole number of ticks, such as 1 or -5.");
  }
  return viewer.controls().frame(to_ticks(*count));
}

Result<> next(Viewer& viewer, std::string_view kind) {
  return viewer.controls().next(boost::to_lower_copy(std::string{kind}));
}

Result<> previous(Viewer& viewer, std::string_view kind) {
  return viewer.controls().previous(boost::to_lower_copy(std::string{kind}));
}

Result<> restart(Viewer& viewer, std::string_view /*nothing*/) {
  return viewer.controls().restart();
}

Result<> loop(Viewer& viewer, std::string_view /*nothing*/) {
  Playback& playback = playback_of(viewer);
  playback.loop(!playback.looping());
  return {};
}

Result<> follow(Viewer& viewer, std::string_view name) {
  return find_actor(viewer, name).and_then([&](auto actor) { return viewer.follow(actor); });
}

Result<> cycle(Viewer& viewer, std::string_view /*nothing*/) {
  return viewer.cycle_follow();
}

Result<> go_to(Viewer& viewer, std::string_view name) {
  return find_actor(viewer, name).and_then([&](auto actor) { return viewer.go_to(actor); });
}

Result<> highlight(Viewer& viewer, std::string_view name) {
  return find_actor(viewer, name).and_then([&](std::optional<ActorIndex> actor) {
    return (actor ? check_may_outline(viewer) : Result<>{}).and_then([&] {
      return viewer.controls().highlight(actor);
    });
  });
}

Result<> reveal(Viewer& viewer, std::string_view on_or_off) {
  Controls controls = viewer.controls();
  return parse_switch(on_or_off, controls.camera().reveals).and_then([&](bool on) {
    return (on ? check_may_outline(viewer) : Result<>{}).map([&] { controls.reveal(on); });
  });
}

Result<> sounds(Viewer& viewer, std::string_view on_or_off) {
  Controls controls = viewer.controls();
  return parse_switch(on_or_off, controls.camera().sounds).map([&](bool on) {
    controls.sounds(on);
  });
}

Words actor_labels(Viewer& viewer) {
  return viewer.show() ? viewer.show()->labels : Words{};
}

Words mark_kinds(Viewer& viewer) {
  Words kinds;
  if (const Show* show = viewer.show()) {
    for (const auto& [kind, count] : show->replay.mark_counts()) {
      kinds.push_back(kind);
    }
  }
  return kinds;
}

}  // namespace steering

Result<std::int64_t> parse_time(std::string_view text, int tick_rate) {
  const auto not_a_time = [text] {
    return refuse("\"{}\" is not a time. Write seconds (90), minutes (1:30) or ticks (1800t).",
                  text);
  };
  if (text.ends_with('t')) {
    const auto ticks = parse_number(text.substr(0, text.size() - 1));
    return ticks && *ticks == std::floor(*ticks) ? Result<std::int64_t>{to_ticks(*ticks)}
                                                 : not_a_time();
  }

  const bool back = text.starts_with('-');
  text.remove_prefix(back ? 1 : 0);
  text.remove_suffix(text.ends_with('s') ? 1 : 0);
  double seconds = 0;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(':', start), text.size());
    const auto part = parse_number(text.substr(start, end - start));
    if (!part || *part < 0 || (start > 0 && *part >= 60)) {
      return not_a_time();
    }
    seconds = seconds * 60 + *part;
    start = end + 1;
  }
  return to_ticks((back ? -seconds : seconds) * tick_rate);
}

}  // namespace afterimage::viewing
