#include "minecraft/outbound/highlights.hpp"

#include <algorithm>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "minecraft/names.hpp"
#include "minecraft/unicode.hpp"
#include "reel.hpp"

namespace afterimage::minecraft {
namespace {

/// The kind that the importer gives a marker. Its place is the camera's own.
constexpr std::string_view imported_marker = "marker";
/// With no longer a gap than this, blows are one fight, and marks of one kind are one event.
constexpr std::int64_t lull_in_seconds = 5;
constexpr std::size_t longest_caption = 256;

/// Reads a recording's marks in order, and keeps the few that matter.
class Spotter {
 public:
  explicit Spotter(const Playback& playback) : playback_{&playback}, replay_{&playback.replay()} {}

  void see(const Scene& scene, std::size_t number) {
    const std::string_view world = without_namespace(scene.world.name);
    add({scene.first, fmt::format("Scene {}{}{}", number, world.empty() ? "" : ": ", world)});
  }

  void see(const RecordedMark& mark) {
    if (!found_.whole || !is_notable(mark)) {
      return;
    }
    Highlight moment{mark.tick, caption(mark)};
    if (const std::optional<Vec3> place = playback_->place_of(mark)) {
      moment.viewpoint = mark.kind == imported_marker ? Viewpoint{*place}
                                                      : Viewpoint{*place + Vec3{0, 1, 4}, 180, 20};
    }
    add(std::move(moment));
  }

  Highlights take() && { return std::move(found_); }

 private:
  using Who = std::optional<ActorIndex>;

  void add(Highlight moment) {
    found_.whole = found_.moments.size() < Highlights::most;
    if (found_.whole) {
      moment.name = valid_utf8(moment.name, longest_caption);
      found_.moments.push_back(std::move(moment));
    }
  }

  bool is_player(Who who) const { return who && replay_->actor(*who).is_player(); }

  bool is_notable(const RecordedMark& mark) {
    if (mark.kind == marks::death || mark.kind == marks::totem || mark.kind == marks::quit) {
      return is_player(mark.actor);
    }
    if (mark.kind == marks::attack) {
      return (is_player(mark.actor) || is_player(mark.target)) && ends_lull(mark);
    }
    return mark.kind == imported_marker || (!marks::is_built_in(mark.kind) && ends_lull(mark));
  }

  bool ends_lull(const RecordedMark& mark) {
    const auto [one, other] = std::minmax(mark.actor, mark.target);
    const auto [latest, is_first] = latest_.try_emplace({mark.kind, one, other}, mark.tick);
    const std::int64_t gap = mark.tick - std::exchange(latest->second, mark.tick);
    return is_first || gap > lull_in_seconds * replay_->tick_rate();
  }

  std::string_view name_of(Who who) const {
    if (!who) {
      return "someone";
    }
    const Actor& actor = replay_->actor(*who);
    return actor.name.empty() ? without_namespace(actor.kind) : std::string_view{actor.name};
  }

  std::string caption(const RecordedMark& mark) const {
    const std::string_view actor = name_of(mark.actor);
    const std::string_view target = name_of(mark.target);
    if (mark.kind == imported_marker || (mark.kind == marks::death && !mark.text.empty())) {
      return mark.text;
    }
    if (mark.kind == marks::death) {
      return mark.target ? fmt::format("{} is killed by {}", actor, target)
                         : fmt::format("{} dies", actor);
    }
    if (mark.kind == marks::attack) {
      return fmt::format("{} attacks {}", actor, target);
    }
    if (mark.kind == marks::totem) {
      return fmt::format("{} pops a totem", actor);
    }
    if (mark.kind == marks::quit) {
      return fmt::format("{} leaves", actor);
    }
    return mark.kind + (mark.actor ? fmt::format(" ({})", actor) : "") +
           (mark.text.empty() ? "" : ": " + mark.text);
  }

  const Playback* playback_;
  const Replay* replay_;
  Highlights found_;
  // Each entry came with a highlight, which bounds it.
  std::map<std::tuple<std::string, Who, Who>, Tick> latest_;
};

}  // namespace

Result<Highlights> find_highlights(const Playback& playback) {
  const Replay& replay = playback.replay();
  Spotter spotter{playback};
  const auto look_through = [&](const SegmentPtr& segment) {
    const Scene& scene = replay.scene_at(segment->range.first);
    if (scene.first == segment->range.first && scene.first != replay.first_tick()) {
      spotter.see(scene, static_cast<std::size_t>(&scene - replay.scenes().data()) + 1);
    }
    for (const RecordedMark& mark : segment->marks) {
      spotter.see(mark);
    }
  };
  return Reel::of(replay)
      .for_each_segment(replay.first_tick(), replay.last_tick(), look_through)
      .map([&] { return std::move(spotter).take(); });
}

}  // namespace afterimage::minecraft
