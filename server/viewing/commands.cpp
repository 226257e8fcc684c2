#include "viewing/commands.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "viewing/lobby.hpp"
#include "viewing/viewer.hpp"
#include "wording.hpp"

namespace afterimage::viewing {
namespace {

constexpr std::size_t most_completions = 100;
/// Far beyond any recording, and far short of overflowing a tick.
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

Words actor_labels(Viewer& viewer) {
  return viewer.show() ? viewer.show()->labels : Words{};
}

Reply status_of(Viewer& viewer) {
  const Playback& playback = *viewer.playback();
  const Replay& replay = playback.replay();
  const std::int64_t tick = playback.tick() - replay.first_tick();
  std::string text = fmt::format(
      "{} at {} of {} (tick {}), speed {}{}", playback.paused() ? "Paused" : "Playing",
      clock_time(tick, replay.tick_rate()), clock_time(replay.ticks() - 1, replay.tick_rate()),
      tick, playback.speed(), playback.looping() ? ", looping" : "");
  if (const auto followed = viewer.followed()) {
    text += fmt::format(", following {} (sneak to stop)",
                        viewer.show()->labels[static_cast<std::size_t>(*followed)]);
  }
  return {text};
}

// The controls. Each needs a playback, and is answered with where that now is.

Result<> pause(Playback& playback, std::string_view /*argument*/) {
  playback.pause();
  return {};
}

Result<> resume(Playback& playback, std::string_view /*argument*/) {
  playback.resume();
  return {};
}

Result<> speed(Playback& playback, std::string_view text) {
  const auto number = parse_number(text.substr(0, text.size() - (text.ends_with('x') ? 1 : 0)));
  if (!number || !playback.speed(*number)) {
    return refuse(
        "The speed is a number from 0.0625 to 8. Put a minus before it to play backwards.");
  }
  return {};
}

Result<> seek(Playback& playback, std::string_view text) {
  return parse_time(text, playback.replay().tick_rate()).and_then([&](std::int64_t ticks) {
    return playback.seek(playback.replay().first_tick() + ticks);
  });
}

Result<> step(Playback& playback, std::string_view text) {
  const std::optional<double> ticks = text.empty() ? 1 : parse_number(text);
  if (!ticks || *ticks != std::floor(*ticks)) {
    return refuse("Step by a whole number of ticks, such as 1 or -5.");
  }
  return playback.step(to_ticks(*ticks));
}

Result<> restart(Playback& playback, std::string_view /*argument*/) {
  playback.resume();
  return playback.speed(std::abs(playback.speed())).and_then([&] {
    return playback.seek(playback.replay().first_tick());
  });
}

Result<> loop(Playback& playback, std::string_view /*argument*/) {
  playback.loop(!playback.looping());
  return {};
}

Result<> status(Playback& /*playback*/, std::string_view /*argument*/) {
  return {};
}

template <auto control>
Result<Reply> answered(Viewer& viewer, std::string_view argument) {
  return viewer.control([&](Playback& playback) { return control(playback, argument); }).map([&] {
    return status_of(viewer);
  });
}

Result<Reply> follow(Viewer& viewer, std::string_view name) {
  const auto found = find_word(viewer.show()->labels, name);
  if (!found && !name.empty()) {
    return refuse("\"{}\" is not in this recording.", name);
  }
  return viewer.follow(found ? std::optional{static_cast<ActorIndex>(*found)} : std::nullopt)
      .map([&] { return status_of(viewer); });
}

enum class Needs { nothing, playback, live_server };

struct Command {
  std::string_view name;
  std::string_view argument;  // In brackets if it may be left out.
  Result<Reply> (*run)(Viewer&, std::string_view);
  Words (*suggest)(Viewer&) = nullptr;
  Needs needs = Needs::playback;

  bool offered(bool live) const { return live || needs != Needs::live_server; }

  std::string usage() const {
    return argument.empty() ? std::string{name} : fmt::format("{} {}", name, argument);
  }
};

constexpr auto commands = std::to_array<Command>({
    {"list", "[PLAYER]", list, all_players, Needs::nothing},
    {"watch", "ID", watch, show_ids, Needs::nothing},
    {"pause", "", answered<pause>},
    {"resume", "", answered<resume>},
    {"speed", "N", answered<speed>,
     [](Viewer&) { return Words{"0.0625", "0.25", "0.5", "1", "2", "4", "8", "-0.25", "-1"}; }},
    {"seek", "TIME", answered<seek>, [](Viewer&) { return Words{"0", "10", "1:30", "200t"}; }},
    {"step", "[TICKS]", answered<step>, [](Viewer&) { return Words{"1", "-1", "20", "-20"}; }},
    {"restart", "", answered<restart>},
    {"loop", "", answered<loop>},
    {"follow", "[NAME]", follow, actor_labels},
    {"status", "", answered<status>},
    {"leave", "", leave, nullptr, Needs::nothing},
    {"capture", "PLAYER", capture, players_present, Needs::live_server},
    {"pin", "ID", pin, show_ids, Needs::nothing},
    {"share", "ID", share, show_ids, Needs::nothing},
});

const Command* find_command(std::string_view name, bool live) {
  const auto* command = std::ranges::find_if(
      commands, [&](const Command& c) { return c.offered(live) && boost::iequals(c.name, name); });
  return command == commands.end() ? nullptr : command;
}

std::string overview(bool live) {
  Words usages;
  for (const Command& command : commands) {
    if (command.offered(live)) {
      usages.push_back(command.usage());
    }
  }
  return fmt::format("/replay {}", fmt::join(usages, " | "));
}

}  // namespace

std::vector<minecraft::Subcommand> subcommands(bool live) {
  std::vector<minecraft::Subcommand> tree;
  for (const Command& command : commands) {
    if (!command.offered(live)) {
      continue;
    }
    const std::size_t brackets = command.argument.starts_with('[') ? 1 : 0;
    tree.push_back(
        {command.name, command.argument.substr(brackets, command.argument.size() - 2 * brackets)});
  }
  return tree;
}

Result<Reply> run_command(Viewer& viewer, std::string_view line) {
  if (!boost::iequals(take_word(line), viewer.command())) {
    return refuse("The only command here is /replay.");
  }
  const bool live = viewer.auditorium().live();
  const std::string_view name = take_word(line);
  if (name.empty() || name == "help") {
    return Reply{overview(live)};
  }
  const Command* command = find_command(name, live);
  if (command == nullptr) {
    return refuse("There is no /replay {}. There is {}", name, overview(live));
  }
  if (command->needs == Needs::playback && viewer.playback() == nullptr) {
    return not_watching();
  }
  const bool needs_argument = !command->argument.empty() && !command->argument.starts_with('[');
  if (line.empty() ? needs_argument : command->argument.empty()) {
    return refuse("Usage: /replay {}", command->usage());
  }
  return command->run(viewer, line);
}

Intent intent_of(Viewer& viewer, std::string_view line) {
  const bool ours = boost::iequals(take_word(line), viewer.command());
  const Command* command = find_command(take_word(line), viewer.auditorium().live());
  if (!ours || command == nullptr) {
    return Intent::none;
  }
  if (command->run == watch) {
    return Intent::start;
  }
  if (command->run == leave && line.empty()) {
    return Intent::end;
  }
  return command->needs == Needs::playback ? Intent::control : Intent::none;
}

Completions complete_command(Viewer& viewer, std::string_view line) {
  const bool live = viewer.auditorium().live();
  const std::string prefix = fmt::format("/{} ", viewer.command());
  if (!boost::istarts_with(line, prefix)) {
    return {};
  }
  Completions found{.start = prefix.size()};
  if (const std::size_t space = line.find(' ', found.start); space == std::string_view::npos) {
    for (const minecraft::Subcommand& command : subcommands(live)) {
      found.words.emplace_back(command.name);
    }
  } else if (const Command* command =
                 find_command(line.substr(found.start, space - found.start), live);
             command && command->suggest) {
    found = {space + 1, command->suggest(viewer)};
  }
  std::erase_if(found.words, [typed = line.substr(found.start)](const std::string& word) {
    return !boost::istarts_with(word, typed);
  });
  found.words.resize(std::min(found.words.size(), most_completions));
  return found;
}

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

  text.remove_suffix(text.ends_with('s') ? 1 : 0);
  double seconds = 0;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(':', start), text.size());
    const auto part = parse_number(text.substr(start, end - start));
    if (!part || (start > 0 && (*part < 0 || *part >= 60 || text.starts_with('-')))) {
      return not_a_time();
    }
    seconds = seconds * 60 + *part;
    start = end + 1;
  }
  return to_ticks(seconds * tick_rate);
}

}  // namespace afterimage::viewing
