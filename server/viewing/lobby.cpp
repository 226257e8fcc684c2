#include "viewing/lobby.hpp"

#include <algorithm>
#include <charconv>
#include <future>
#include <iterator>
#include <memory>
#include <utility>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "studio.hpp"
#include "viewing/viewer.hpp"
#include "wording.hpp"

namespace afterimage::viewing {
namespace {

constexpr std::size_t most_listed = 50;
constexpr std::size_t most_named = 4;
constexpr std::size_t longest_field = 64;

Words players_of(const Show& show) {
  Words names;
  for (std::size_t i = 0; i < show.labels.size(); ++i) {
    if (show.replay.actors()[i].is_player()) {
      names.push_back(show.labels[i]);
    }
  }
  return names;
}

Words players_of(const Entry& entry) {
  Words names;
  std::ranges::transform(entry.players, std::back_inserter(names), &Entry::Player::name);
  return names;
}

Words open_ids(const Programme& programme) {
  Words ids;
  std::ranges::transform(programme.shows(), std::back_inserter(ids), &Show::id);
  return ids;
}

std::string line_for(const Show& show) {
  const Words players = players_of(show);
  return fmt::format(
      "{} ({}): {}", show.id, clock_time(show.replay.ticks() - 1, show.replay.tick_rate()),
      players.empty() || players.size() > most_named ? counted(show.labels.size(), "actor")
                                                     : fmt::to_string(fmt::join(players, ", ")));
}

std::string line_for(const Entry& entry) {
  const auto field = [](std::string_view before, std::string_view text) {
    return text.empty() ? "" : fmt::format("{}{}", before, text.substr(0, longest_field));
  };
  const Words players = players_of(entry);
  return fmt::format(
      "{} ({}): {}{}{}, {}{}", entry.id, clock_time(entry.ticks - 1, entry.tick_rate),
      field("", entry.kind), field(" ", entry.label), field(" on ", entry.server),
      iso_time(entry.started),
      field(", with ", players.size() > most_named ? counted(players.size(), "player")
                                                   : fmt::to_string(fmt::join(players, ", "))));
}

Reply listing(Reply lines, std::string_view player) {
  if (lines.size() > most_listed) {
    lines.resize(most_listed);
    lines.emplace_back("There are more. Narrow it down with /replay list PLAYER.");
  } else if (lines.empty()) {
    lines.push_back(player.empty() ? "There are no recordings here for you."
                                   : fmt::format("{} is in none of the recordings.", player));
  }
  return lines;
}

/// The same whether there is none or it is not theirs, so that nobody can probe for captures.
auto no_such(std::string_view id) {
  return refuse("There is no recording \"{}\". /replay list shows them.", id);
}

/// Reads what follows the id.
Result<Placement> read_placement(Viewer& viewer, std::string_view words) {
  const bool staff = viewer.programme().is_staff(viewer.patron());
  Placement placement{.hold = !viewer.auditorium().live(), .only_at_home = !staff};
  const std::string_view first = take_word(words);
  if (boost::iequals(first, "stage")) {
    placement.way = Placement::Way::stage;
  } else if (boost::iequals(first, "here") && viewer.auditorium().position()) {
    placement = {Placement::Way::in_place, {BlockPos::containing(*viewer.auditorium().position())}};
  } else if (boost::iequals(first, "at")) {
    BlockPos anchor;
    for (std::int64_t* coordinate : {&anchor.x, &anchor.y, &anchor.z}) {
      const std::string_view word = take_word(words);
      const auto read = std::from_chars(word.data(), word.data() + word.size(), *coordinate);
      if (read.ec != std::errc{} || read.ptr != word.data() + word.size()) {
        return refuse("An anchor is three whole numbers: /replay watch ID at 100 64 -20");
      }
    }
    placement = {Placement::Way::in_place, {anchor}};
  } else {
    words = first;
  }
  if (!words.empty()) {
    return refuse("Usage: /replay watch ID [stage | here | at X Y Z]");
  }
  // A crater played into a hillside shows what is inside it.
  if (!placement.anchors.empty() && !staff) {
    return refuse("Choosing the place is for staff.");
  }
  return placement;
}

Result<Reply> start(Viewer& viewer, const ShowPtr& show, const Placement& placement) {
  return viewer.watch(show, placement).map([&] {
    Reply reply{fmt::format("Watching {}{}. /replay lists the controls.", show->id,
                            viewer.drawing() ? "" : " as soon as you are on the ground")};
    if (!show->warning.empty()) {
      reply.push_back("Warning: " + show->warning + ".");
    }
    return reply;
  });
}

Result<Reply> start_entry(Viewer& viewer, const std::string& id, const Placement& placement) {
  Programme& programme = viewer.programme();
  if (const ShowPtr show = programme.running(id)) {
    return start(viewer, show, placement);
  }
  return viewer.await(programme.catalog()->fetch(id),
                      [&viewer, id, placement](const Fetched& fetched) {
                        for (const std::string& warning : fetched.warnings) {
                          spdlog::warn("{}: {}", id, printable(warning));
                        }
                        return viewer.programme().run(fetched).and_then(
                            [&](const ShowPtr& show) { return start(viewer, show, placement); });
                      });
}

/// Turns one of an entry's flags over.
Result<Reply> toggle(Viewer& viewer, std::string_view id, bool Entry::* flag,
                     Store::Future<> (Store::*set)(std::string, bool), std::string_view state) {
  Store* catalog = viewer.programme().catalog();
  if (catalog == nullptr || !viewer.programme().is_staff(viewer.patron())) {
    return refuse("That is for staff, where there is a catalog.");
  }
  const std::string wanted = boost::to_lower_copy(std::string{id});
  return viewer.await(
      catalog->find({.id = wanted}), [=, &viewer](const auto& entries) -> Result<Reply> {
        if (entries.empty()) {
          return no_such(wanted);
        }
        const bool value = !(entries.front().*flag);
        return viewer.await((catalog->*set)(wanted, value), [=]() -> Result<Reply> {
          return Reply{fmt::format("{} is {} {}.", wanted, value ? "now" : "no longer", state)};
        });
      });
}

}  // namespace

Result<Reply> list(Viewer& viewer, std::string_view player) {
  Programme& programme = viewer.programme();
  Reply lines;
  for (const ShowPtr& show : programme.shows()) {
    if (player.empty() || find_word(players_of(*show), player)) {
      lines.push_back(line_for(*show));
    }
  }
  if (programme.catalog() == nullptr) {
    return listing(std::move(lines), player);
  }

  Search search = programme.search_as(viewer.patron());
  search.limit = most_listed + 1;
  if (!player.empty()) {
    search.player = player;
  }
  return viewer.await(programme.catalog()->find(std::move(search)),
                      [lines, player = std::string{player}](const auto& entries) -> Result<Reply> {
                        Reply all = lines;
                        for (const Entry& entry : entries) {
                          all.push_back(line_for(entry));
                        }
                        return listing(std::move(all), player);
                      });
}

Result<Reply> watch(Viewer& viewer, std::string_view id) {
  // A file's name may have spaces in it, and files are shown only in the theatre.
  std::string_view where;
  if (viewer.auditorium().live()) {
    where = id;
    id = take_word(where);
  }
  const Result<Placement> placement = read_placement(viewer, where);
  if (!placement) {
    return fail(placement.error());
  }

  Programme& programme = viewer.programme();
  if (const auto found = find_word(open_ids(programme), id)) {
    return start(viewer, programme.shows()[*found], *placement);
  }
  if (programme.catalog() == nullptr) {
    return no_such(id);
  }

  Search search = programme.search_as(viewer.patron());
  search.id = boost::to_lower_copy(std::string{id});
  return viewer.await(
      programme.catalog()->find(std::move(search)),
      [&viewer, typed = std::string{id}, placement](const auto& entries) -> Result<Reply> {
        return entries.empty() ? no_such(typed)
                               : start_entry(viewer, entries.front().id, *placement);
      });
}

Result<Reply> leave(Viewer& viewer, std::string_view /*nothing*/) {
  const bool was_watching = viewer.show() != nullptr;
  viewer.leave(Exit::left);
  return viewer.auditorium().show_out(was_watching).map([](const std::string& text) {
    return Reply{text};
  });
}

Result<Reply> capture(Viewer& viewer, std::string_view player) {
  Studio* studio = viewer.auditorium().studio();
  if (studio == nullptr || !viewer.programme().is_staff(viewer.patron())) {
    return refuse("That is for staff.");
  }
  const std::optional<Uuid> subject = studio->player_named(player);
  if (!subject) {
    return refuse("Nobody called {} has played here lately.", player);
  }

  // The viewer may be gone by the time that it is saved, and the promise will not be.
  const auto saved = std::make_shared<std::promise<Result<std::optional<std::string>>>>();
  const auto on_saved = [saved](const Result<Receipt>& receipt) {
    saved->set_value(receipt ? std::optional{receipt->id} : std::nullopt);
  };
  CaptureOptions options;
  options.header.attributes["by"] = viewer.patron().name;
  if (const Result<> asked = studio->capture(*subject, std::move(options), on_saved); !asked) {
    return refuse("{} cannot be captured: {}.", player, asked.error().message);
  }
  return viewer.await(
      saved->get_future(), [](const std::optional<std::string>& id) -> Result<Reply> {
        if (!id) {
          return refuse("The capture could not be saved. The log says why.");
        }
        return Reply{fmt::format("Saved the capture {0}. To see it: /replay watch {0}", *id)};
      });
}

Result<Reply> pin(Viewer& viewer, std::string_view id) {
  return toggle(viewer, id, &Entry::pinned, &Store::pin, "pinned");
}

Result<Reply> share(Viewer& viewer, std::string_view id) {
  return toggle(viewer, id, &Entry::shared, &Store::share, "shared with everyone");
}

Words show_ids(Viewer& viewer) {
  Words ids = open_ids(viewer.programme());
  std::ranges::transform(viewer.entries(), std::back_inserter(ids), &Entry::id);
  return ids;
}

Words players_present(Viewer& viewer) {
  return viewer.programme().is_staff(viewer.patron()) ? viewer.programme().names_present()
                                                      : Words{};
}

Words all_players(Viewer& viewer) {
  Words names;
  for (const ShowPtr& show : viewer.programme().shows()) {
    std::ranges::move(players_of(*show), std::back_inserter(names));
  }
  for (const Entry& entry : viewer.entries()) {
    std::ranges::move(players_of(entry), std::back_inserter(names));
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

}  // namespace afterimage::viewing
