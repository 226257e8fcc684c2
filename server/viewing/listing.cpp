#include "viewing/listing.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/ranges.h>

#include "viewing/viewer.hpp"
#include "wording.hpp"

namespace afterimage::viewing {
namespace {

constexpr std::size_t page_length = 8;
/// A page's number has at most two digits, and a player's name has at least three characters.
constexpr std::size_t last_page = 99;
constexpr std::size_t most_named = 4;
constexpr std::size_t longest_field = 64;

struct Query {
  std::string player;
  std::size_t page = 1;

  std::string command_for(std::size_t other_page) const {
    return fmt::format("list {}{}{}", player, player.empty() ? "" : " ", other_page);
  }
};

Query read_query(std::string_view words) {
  const std::string_view last = words.substr(words.rfind(' ') + 1);
  if (last.empty() || last.size() > 2 ||
      last.find_first_not_of("0123456789") != std::string_view::npos) {
    return {std::string{words}};
  }
  return {std::string{trimmed(words.substr(0, words.size() - last.size()))},
          std::max<std::size_t>(std::stoul(std::string{last}), 1)};
}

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

std::string describe(const Show& show) {
  const Words players = players_of(show);
  return fmt::format(
      "{} ({}): {}", show.id, clock_time(show.replay.ticks() - 1, show.replay.tick_rate()),
      players.empty() || players.size() > most_named ? counted(show.labels.size(), "actor")
                                                     : fmt::to_string(fmt::join(players, ", ")));
}

std::string describe(const Entry& entry) {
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

template <class Recording>
Line line_for(const Recording& recording) {
  return {describe(recording), "watch " + recording.id};
}

/// `lines` go from the first page to at least one past the end of this one, if there are so many.
Result<Reply> page_of(Reply lines, const Query& query) {
  if (lines.empty()) {
    return Reply{query.player.empty()
                     ? "There are no recordings here for you."
                     : fmt::format("{} is in none of the recordings.", query.player)};
  }
  const std::size_t pages = (lines.size() + page_length - 1) / page_length;
  if (query.page > pages) {
    return refuse("There is no page {}. The last is page {}.", query.page, pages);
  }

  Reply page;
  if (query.page > 1) {
    page.emplace_back(fmt::format("< Page {}", query.page - 1), query.command_for(query.page - 1));
  }
  const std::size_t end = std::min(query.page * page_length, lines.size());
  for (std::size_t i = (query.page - 1) * page_length; i < end; ++i) {
    page.push_back(std::move(lines[i]));
  }
  if (query.page < std::min(pages, last_page)) {
    page.emplace_back(fmt::format("Page {} >", query.page + 1), query.command_for(query.page + 1));
  } else if (query.page < pages) {
    page.emplace_back("There are more. Narrow it down with /replay list PLAYER.");
  }
  return page;
}

}  // namespace

Result<Reply> list(Viewer& viewer, std::string_view words) {
  const Query query = read_query(words);
  Programme& programme = viewer.programme();
  Reply lines;
  for (const ShowPtr& show : programme.shows()) {
    if (query.player.empty() || find_word(players_of(*show), query.player)) {
      lines.push_back(line_for(*show));
    }
  }
  if (programme.catalog() == nullptr) {
    return page_of(std::move(lines), query);
  }

  Search search = programme.search_as(viewer.patron());
  search.limit = query.page * page_length + 1;
  if (!query.player.empty()) {
    search.player = query.player;
  }
  return viewer.prompter().await(programme.catalog()->find(std::move(search)),
                                 [lines, query](const std::vector<Entry>& entries) {
                                   Reply all = lines;
                                   std::ranges::transform(entries, std::back_inserter(all),
                                                          line_for<Entry>);
                                   return page_of(std::move(all), query);
                                 });
}

Words all_players(Viewer& viewer) {
  Words names;
  for (const ShowPtr& show : viewer.programme().shows()) {
    std::ranges::move(players_of(*show), std::back_inserter(names));
  }
  for (const Entry& entry : viewer.prompter().entries()) {
    std::ranges::move(players_of(entry), std::back_inserter(names));
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

}  // namespace afterimage::viewing
