// list, pin, share, delete and prune: the commands that work on the catalog's entries.

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "wording.hpp"

namespace afterimage::cli {
namespace {

using catalog::Catalog;
using Json = nlohmann::ordered_json;

Json to_json(const Entry& entry) {
  Json players = Json::array();
  for (const auto& [uuid, name] : entry.players) {
    players.push_back({{"name", name}, {"uuid", uuid.to_string()}});
  }
  return {{"id", entry.id},
          {"server", entry.server},
          {"label", entry.label},
          {"kind", entry.kind},
          {"captured", entry.captured},
          {"started", iso_time(entry.started)},
          {"tick_rate", entry.tick_rate},
          {"ticks", entry.ticks},
          {"players", players},
          {"size", entry.size},
          {"pinned", entry.pinned},
          {"shared", entry.shared},
          {"interrupted", entry.interrupted},
          {"digest", entry.digest}};
}

void print_entries_as_json(const std::vector<Entry>& entries) {
  Json list = Json::array();
  for (const Entry& entry : entries) {
    list.push_back(to_json(entry));
  }
  print_json(list);
}

std::string players_of(const Entry& entry) {
  constexpr std::size_t most_named = 3;
  std::vector<std::string> names;
  for (const Entry::Player& player : entry.players) {
    if (names.size() == most_named) {
      names.push_back(fmt::format("+{}", entry.players.size() - most_named));
      break;
    }
    names.push_back(player.name);
  }
  return fmt::to_string(fmt::join(names, ","));
}

std::string notes_on(const Entry& entry) {
  std::vector<std::string_view> notes;
  for (const auto& [applies, note] :
       {std::pair{entry.captured, "captured"}, std::pair{entry.interrupted, "interrupted"},
        std::pair{entry.pinned, "pinned"}, std::pair{entry.shared, "shared"}}) {
    if (applies) {
      notes.emplace_back(note);
    }
  }
  return fmt::to_string(fmt::join(notes, ","));
}

void print_entries(const std::vector<Entry>& entries) {
  std::vector<Row> rows{{"ID", "STARTED", "LENGTH", "KIND", "SERVER", "PLAYERS", "NOTES", "LABEL"}};
  for (const Entry& entry : entries) {
    rows.push_back({entry.id, iso_time(entry.started), clock_time(entry.ticks, entry.tick_rate),
                    entry.kind, entry.server, players_of(entry), notes_on(entry), entry.label});
  }
  print_table(std::move(rows));
}

}  // namespace

Result<> run_list(const Location& location, const Search& search, bool as_json) {
  Result<Catalog> catalog = existing_catalog(location);
  if (!catalog) {
    warn(catalog.error().message);
  }
  return (catalog ? catalog->find(search) : std::vector<Entry>{})
      .map(as_json ? print_entries_as_json : print_entries);
}

Result<> run_set(const Location& location, const std::string& id, catalog::Flag flag, bool value) {
  return existing_catalog(location).and_then(
      [&](Catalog&& catalog) { return catalog.set(id, flag, value); });
}

Result<> run_delete(const Location& location, const std::string& id) {
  return existing_catalog(location).and_then([&](Catalog&& catalog) { return catalog.remove(id); });
}

Result<> run_prune(const Location& location, const Retention& retention) {
  return existing_catalog(location)
      .and_then([&](Catalog&& catalog) { return catalog.prune(retention, catalog::utc_now()); })
      .map([](const Pruned& pruned) {
        fmt::print("removed {} and {}, {}\n", counted(pruned.recordings, "recording"),
                   counted(pruned.sections, "section"), counted(pruned.bytes, "byte"));
      });
}

}  // namespace afterimage::cli
