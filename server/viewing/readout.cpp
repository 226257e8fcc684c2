#include "viewing/readout.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "viewing/performance.hpp"
#include "wording.hpp"

namespace afterimage::viewing {
namespace {

constexpr std::string_view usual_caption =
    "{state} {time} / {length} | {speed}x | scene {scene}/{scenes}";
constexpr std::string_view following_caption =
    "{state} {time} / {length} | {speed}x | scene {scene}/{scenes} | {following} (sneak to stop)";
constexpr std::size_t longest_title = 64;

std::int64_t ticks_played(const Playback& playback) {
  return playback.tick() - playback.replay().first_tick();
}

std::optional<std::string> value_of(std::string_view field, const Performance& performance,
                                    const Camera& camera) {
  const Playback& playback = performance.playback();
  const Replay& replay = playback.replay();
  if (field == "{state}") {
    return playback.paused() ? "Paused" : "Playing";
  }
  if (field == "{time}") {
    return clock_time(ticks_played(playback), replay.tick_rate());
  }
  if (field == "{length}") {
    return clock_time(replay.ticks() - 1, replay.tick_rate());
  }
  if (field == "{speed}") {
    return fmt::to_string(playback.speed());
  }
  if (field == "{scene}") {
    return fmt::to_string(&replay.scene_at(playback.tick()) - replay.scenes().data() + 1);
  }
  if (field == "{scenes}") {
    return fmt::to_string(replay.scenes().size());
  }
  if (field == "{following}") {
    return camera.followed ? printable(performance.show().label(*camera.followed)) : "";
  }
  return std::nullopt;
}

std::string title_of(const Performance& performance, const Camera& camera) {
  if (const std::string& title = performance.wording().title; !title.empty()) {
    return fill_in(title, performance, camera);
  }
  const Show& show = performance.show();
  const std::string& label = show.replay.header().label;
  const std::string name = printable((label.empty() ? show.id : label).substr(0, longest_title));
  const std::size_t viewers = performance.viewers().size();
  return viewers > 1 ? fmt::format("{} ({} watching)", name, viewers) : name;
}

}  // namespace

std::string fill_in(std::string_view text, const Performance& performance, const Camera& camera) {
  std::string filled;
  for (std::size_t brace = 0; (brace = text.find('{')) != std::string_view::npos;) {
    filled += text.substr(0, brace);
    text.remove_prefix(brace);
    const std::string_view field = text.substr(0, text.find('}') + 1);
    const std::optional<std::string> value = value_of(field, performance, camera);
    filled += value.value_or("{");
    text.remove_prefix(value ? field.size() : 1);
  }
  return filled += text;
}

void show_bars(minecraft::Bars& bars, const Performance& performance, const Camera& camera) {
  const Playback& playback = performance.playback();
  const std::int64_t length = playback.replay().ticks() - 1;
  const float progress =
      length > 0 ? static_cast<float>(ticks_played(playback)) / static_cast<float>(length) : 1;
  const std::string_view usual = camera.followed ? following_caption : usual_caption;
  const std::string_view own = performance.wording().caption;
  bars.show({title_of(performance, camera), progress, playback.paused()},
            fill_in(own.empty() ? usual : own, performance, camera));
}

std::string status_line(const Performance& performance, const Camera& camera) {
  const Playback& playback = performance.playback();
  std::string text = fmt::format("{} (tick {}), speed {}",
                                 fill_in("{state} at {time} of {length}", performance, camera),
                                 ticks_played(playback), playback.speed());
  text += playback.looping() ? ", looping" : "";
  text += camera.sounds ? "" : ", without sound";
  text += camera.reveals ? ", revealing the invisible" : "";
  if (camera.highlighted) {
    text += ", highlighting " + performance.show().label(*camera.highlighted);
  }
  if (camera.followed) {
    text +=
        fmt::format(", following {} (sneak to stop)", performance.show().label(*camera.followed));
  }
  return text;
}

}  // namespace afterimage::viewing
