#include <map>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "container.hpp"
#include "wording.hpp"

namespace afterimage::cli {
namespace {

using catalog::kind_of;
using Json = nlohmann::ordered_json;

Json to_json(const Container& file) {
  const Replay& replay = file.replay;
  const Header& header = replay.header();
  const Dropped& dropped = replay.dropped();

  Json actors = Json::array();
  for (const Actor& actor : replay.actors()) {
    actors.push_back({{"name", actor.name},
                      {"kind", actor.kind},
                      {"uuid", actor.uuid.to_string()},
                      {"first_hand", actor.first_hand}});
  }
  Json scenes = Json::array();
  for (const Scene& scene : replay.scenes()) {
    scenes.push_back({{"first_tick", scene.first.count},
                      {"last_tick", scene.last.count},
                      {"anchor", {scene.anchor.x, scene.anchor.y, scene.anchor.z}},
                      {"world", scene.world.name},
                      {"dimension", scene.world.dimension},
                      {"sections", scene.ground.size()}});
  }
  return {{"format", file_format},
          {"label", header.label},
          {"started", header.started ? Json(iso_time(*header.started)) : Json()},
          {"server", header.server},
          {"kind", kind_of(header)},
          {"captured", header.captured},
          {"attributes", header.attributes},
          {"tick_rate", replay.tick_rate()},
          {"ticks", replay.ticks()},
          {"actors", actors},
          {"marks", replay.mark_counts()},
          {"channels", replay.channels()},
          {"scenes", scenes},
          {"dropped",
           {{"actors", dropped.actors},
            {"block_changes", dropped.block_changes},
            {"marks", dropped.marks},
            {"sections", dropped.sections},
            {"ending", dropped.ending}}},
          {"complete", file.complete},
          {"interrupted", dropped.interrupted},
          {"signed", file.is_signed},
          {"digest", file.digest}};
}

void print_line(std::string_view name, const std::string& text) {
  if (!text.empty()) {
    fmt::print("{:<9}{}\n", name, printable(text));
  }
}

std::string listed(const std::vector<std::string>& items) {
  return items.empty() ? "none" : fmt::to_string(fmt::join(items, ", "));
}

std::vector<std::string> tallied(const std::map<std::string, std::uint64_t>& counts) {
  std::vector<std::string> items;
  items.reserve(counts.size());
  for (const auto& [name, count] : counts) {
    items.push_back(fmt::format("{} {}", count, name));
  }
  return items;
}

void print_actors(const Replay& replay) {
  std::vector<std::string> players;
  std::map<std::string, std::uint64_t> others;
  for (const Actor& actor : replay.actors()) {
    if (actor.is_player()) {
      players.push_back(actor.first_hand ? actor.name : actor.name + " (second-hand)");
    } else {
      ++others[actor.kind];
    }
  }
  print_line("players", listed(players));
  print_line("others", others.empty() ? "" : listed(tallied(others)));
}

std::vector<std::string> losses(const Dropped& dropped) {
  std::vector<std::string> items;
  for (const auto& [count, noun] :
       {std::pair{dropped.actors, "actor"}, std::pair{dropped.block_changes, "block change"},
        std::pair{dropped.marks, "mark"}, std::pair{dropped.sections, "section"}}) {
    if (count > 0) {
      items.push_back(counted(count, noun));
    }
  }
  if (dropped.ending) {
    items.emplace_back("the ending (it reached the limit of time or size)");
  }
  if (dropped.interrupted) {
    items.emplace_back("whatever came later or could not be recovered (it was interrupted)");
  }
  return items;
}

void print_text(const Container& file) {
  const Replay& replay = file.replay;
  const Header& header = replay.header();
  print_line("label", header.label);
  print_line("kind", kind_of(header) + (header.captured ? ", captured by the black box" : ""));
  print_line("started", header.started ? iso_time(*header.started) : "");
  print_line("server", header.server);
  for (const auto& [key, value] : header.attributes) {
    print_line("note", fmt::format("{} = {}", key, value));
  }
  print_line("length", fmt::format("{} ({} ticks at {} a second)",
                                   clock_time(replay.ticks(), replay.tick_rate()), replay.ticks(),
                                   replay.tick_rate()));
  print_actors(replay);
  print_line("marks", listed(tallied(replay.mark_counts())));
  for (const auto& [channel, records] : replay.channels()) {
    print_line("channel", fmt::format("{}, with {}", channel, counted(records, "record")));
  }
  for (const Scene& scene : replay.scenes()) {
    print_line("scene",
               fmt::format("ticks {} to {}, at {},{},{}{}{}, with {} of ground", scene.first.count,
                           scene.last.count, scene.anchor.x, scene.anchor.y, scene.anchor.z,
                           scene.world.name.empty() ? "" : " in ", scene.world.name,
                           counted(scene.ground.size(), "section")));
  }
  print_line("dropped", listed(losses(replay.dropped())));
  print_line("file", fmt::format("format {}, {} bytes, {}, {}", file_format, file.size,
                                 file.complete ? "complete" : "an unfinished journal",
                                 file.is_signed ? "signed (verify checks that)" : "not signed"));
  print_line("digest", file.digest);
}

}  // namespace

Result<> run_info(const Location& location, const Path& in, bool as_json) {
  return read_recording(location, in).map([&](const Container& file) {
    if (as_json) {
      print_json(to_json(file));
    } else {
      print_text(file);
    }
  });
}

}  // namespace afterimage::cli
