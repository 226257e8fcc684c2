#include "review/json_parts.hpp"

#include <algorithm>
#include <span>

#include <nlohmann/json.hpp>

#include "labels.hpp"
#include "minecraft/hitbox.hpp"
#include "review/hits.hpp"
#include "wording.hpp"

namespace afterimage::review {
namespace {

using Part = nlohmann::ordered_json;

/// As JSON in memory, a hit takes some kilobytes.
constexpr std::size_t most_hits_held = 4096;

void add_json(Document& document, std::string_view name, const Part& part) {
  document.add(name, as_bytes(part.dump(-1, ' ', false, Part::error_handler_t::replace)));
}

Part text_or_null(const std::optional<std::string>& text) {
  return text ? Part(*text) : Part();
}

Part summary_of_actors(const Replay& replay) {
  const std::vector<std::string> labels = labels_of(replay);
  Part actors = Part::array();
  for (const Actor& actor : replay.actors()) {
    const minecraft::Hitbox hitbox = minecraft::hitbox_of(actor, Pose::standing);
    actors.push_back({{"label", labels[actors.size()]},
                      {"named", !actor.name.empty()},
                      {"player", actor.is_player()},
                      {"uuid", actor.is_player() ? actor.uuid.to_string() : ""},
                      {"kind", actor.kind},
                      {"item", actor.item},
                      {"block", actor.block},
                      {"width", hitbox.width},
                      {"firstHand", actor.first_hand}});
  }
  return actors;
}

Part summary_of_scenes(const Replay& replay) {
  Part scenes = Part::array();
  for (const Scene& scene : replay.scenes()) {
    const auto [x, y, z] = scene.anchor;
    scenes.push_back({{"frame", scene.first - replay.first_tick()},
                      {"anchor", {{"x", x}, {"y", y}, {"z", z}}},
                      {"world", scene.world.name},
                      {"dimension", scene.world.dimension}});
  }
  return scenes;
}

const char* signature_name(Check::Signature signature) {
  switch (signature) {
    case Check::Signature::checked:
      return "checked";
    case Check::Signature::unchecked:
      return "unchecked";
    case Check::Signature::none:
      break;
  }
  return "none";
}

Part summary_of_check(const Check& check, UtcTime at) {
  return {{"at", iso_time(at)},
          {"digest", check.digest},
          {"complete", check.complete},
          {"signature", signature_name(check.signature)},
          {"failure", text_or_null(check.failure)}};
}

}  // namespace

Result<> add_hits(Document& document, const Replay& replay, const Progress& progress) {
  return find_hits(replay, progress).map([&](const std::vector<Hit>& hits) {
    for (std::span rest{hits}; !rest.empty();) {
      const std::span some = rest.first(std::min(rest.size(), most_hits_held));
      add_json(document, "hits", to_json(replay, {some.begin(), some.end()}));
      rest = rest.subspan(some.size());
    }
  });
}

void add_summary(Document& document, const CheckedReplay& checked, const Colophon& colophon) {
  const Replay& replay = checked.replay;
  const Header& header = replay.header();
  const Dropped& dropped = replay.dropped();

  Part stretches = Part::array();
  for (const auto& [first, frames] : colophon.stretches) {
    stretches.push_back({{"frame", first}, {"frames", frames}});
  }
  const Part summary{
      {"label", header.label},
      {"started",
       text_or_null(header.started ? std::optional{iso_time(*header.started)} : std::nullopt)},
      {"server", header.server},
      {"kind", header.kind},
      {"captured", header.captured},
      {"attributes", header.attributes},
      {"tickRate", replay.tick_rate()},
      {"firstTick", replay.first_tick().count},
      {"frames", replay.ticks()},
      {"actors", summary_of_actors(replay)},
      {"scenes", summary_of_scenes(replay)},
      {"dropped",
       {{"actors", dropped.actors},
        {"blockChanges", dropped.block_changes},
        {"marks", dropped.marks},
        {"sections", dropped.sections},
        {"ending", dropped.ending},
        {"interrupted", dropped.interrupted}}},
      {"check", summary_of_check(checked.check, colophon.written)},
      {"stretches", stretches},
      {"blocks", colophon.blocks},
      {"lostSections", colophon.lost_sections},
      {"whyNoHits", text_or_null(colophon.why_no_hits)}};
  add_json(document, "summary", summary);
}

}  // namespace afterimage::review
