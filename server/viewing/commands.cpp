#include "viewing/commands.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "viewing/company.hpp"
#include "viewing/listing.hpp"
#include "viewing/lobby.hpp"
#include "viewing/racing.hpp"
#include "viewing/readout.hpp"
#include "viewing/steering.hpp"
#include "viewing/viewer.hpp"

namespace afterimage::viewing {
namespace {

constexpr std::size_t most_completions = 100;

Result<Reply> status(Viewer& viewer, std::string_view /*nothing*/) {
  return Reply{status_line(*viewer.performance(), viewer.controls().camera())};
}

/// A control is answered with where the playback then is.
template <auto way, auto control>
Result<Reply> answered(Viewer& viewer, std::string_view argument) {
  return std::invoke(way, viewer.performance(), [&] { return control(viewer, argument); })
      .and_then([&] { return status(viewer, {}); });
}

template <auto control>
constexpr auto moves = answered<&Performance::move, control>;
template <auto control>
constexpr auto adjusts = answered<&Performance::adjust, control>;

Words tick_counts(Viewer& /*viewer*/) {
  return {"1", "-1", "20", "-20"};
}

Words on_and_off(Viewer& /*viewer*/) {
  return {"on", "off"};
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
    {"list", "[PLAYER] [PAGE]", list, all_players, Needs::nothing},
    {"watch", "ID", watch, show_ids, Needs::nothing},
    {"ghost", "ID [NAME]", ghost, ghost_choices, Needs::live_server},
    {"pause", "", adjusts<steering::pause>},
    {"resume", "", adjusts<steering::resume>},
    {"toggle", "", moves<steering::toggle>},
    {"speed", "N", adjusts<steering::speed>,
     [](Viewer&) { return Words{"0.0625", "0.25", "0.5", "1", "2", "4", "8", "-0.25", "-1"}; }},
    {"faster", "", adjusts<steering::faster>},
    {"slower", "", adjusts<steering::slower>},
    {"seek", "TIME", moves<steering::seek>,
     [](Viewer&) { return Words{"0", "10", "1:30", "200t"}; }},
    {"skip", "[TIME]", moves<steering::skip>,
     [](Viewer&) { return Words{"5", "-5", "1:00", "-1:00"}; }},
    {"frame", "[TICKS]", moves<steering::frame>, tick_counts},
    {"step", "[TICKS]", moves<steering::frame>, tick_counts},
    {"next", "[KIND]", moves<steering::next>, steering::mark_kinds},
    {"previous", "[KIND]", moves<steering::previous>, steering::mark_kinds},
    {"restart", "", moves<steering::restart>},
    {"loop", "", adjusts<steering::loop>},
    {"follow", "[NAME]", adjusts<steering::follow>, steering::actor_labels},
    {"cycle", "", adjusts<steering::cycle>},
    {"goto", "[NAME]", adjusts<steering::go_to>, steering::actor_labels},
    {"highlight", "[NAME]", adjusts<steering::highlight>, steering::actor_labels},
    {"reveal", "[on/off]", adjusts<steering::reveal>, on_and_off},
    {"sounds", "[on/off]", adjusts<steering::sounds>, on_and_off},
    {"status", "", status},
    {"invite", "PLAYER", invite, invitable},
    {"join", "PLAYER", join, inviters, Needs::nothing},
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
    const std::string_view argument =
        command.argument.substr(0, command.argument.find_first_of("] "));
    tree.push_back({command.name, argument.substr(argument.starts_with('[') ? 1 : 0)});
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
  if (command == nullptr && find_command(name, true) != nullptr) {
    return refuse("/replay {} needs a live server, and this is a theatre.", name);
  }
  if (command == nullptr) {
    return refuse("There is no /replay {}. There is {}", name, overview(live));
  }
  if (command->needs == Needs::playback && viewer.show() == nullptr) {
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
  if (command->run == watch || command->run == join || command->run == ghost) {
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

}  // namespace afterimage::viewing
