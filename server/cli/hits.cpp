#include "review/hits.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "container.hpp"
#include "labels.hpp"
#include "wording.hpp"

namespace afterimage::cli {
namespace {

std::string figure(std::optional<double> number, int decimals) {
  return number ? fmt::format("{:.{}f}", *number, decimals) : "";
}

void print_hits(const Replay& replay, const std::vector<review::Hit>& hits) {
  if (hits.empty()) {
    fmt::print("No player is known to have hit anything in this recording.\n");
    return;
  }
  const std::vector<std::string> labels = labels_of(replay);
  std::vector<Row> rows{{"TIME", "TICK", "ATTACKER", "VICTIM", "REACH", "ON SCREEN", "USUAL",
                         "ANGLE", "LEAST", "PING", "PUSH", "MOVED", "NOTES"}};
  for (const review::Hit& hit : hits) {
    rows.push_back({clock_time(hit.tick - replay.first_tick(), replay.tick_rate()),
                    std::to_string(hit.tick.count), labels[static_cast<std::size_t>(hit.attacker)],
                    labels[static_cast<std::size_t>(hit.victim)], figure(hit.reach, 2),
                    fmt::format("{:.2f}-{:.2f}", hit.reach_low, hit.reach_high),
                    figure(hit.usual_reach, 2), figure(hit.angle, 1), figure(hit.angle_low, 1),
                    figure(hit.ping, 0), figure(hit.knockback_given, 2),
                    figure(hit.knockback_moved, 2), fmt::to_string(fmt::join(hit.notes, "; "))});
  }
  print_table(std::move(rows));
  fmt::print(
      "\nREACH is blocks from eye to hitbox, and ANGLE degrees from crosshair to hitbox, as the "
      "server had them.\nON SCREEN and LEAST are what the attacker may have seen. USUAL is the "
      "reach that the game gives them.\nPUSH is the knockback given, in blocks a tick, and MOVED "
      "how far the victim went that way.\n");
}

}  // namespace

Result<> run_hits(const Location& location, const Path& in, bool as_json) {
  const auto print = [&](const Container& file) {
    const auto found = review::find_hits(file.replay, ProgressLine{"measuring"}.callback());
    return found.map([&](const std::vector<review::Hit>& hits) {
      if (as_json) {
        print_json(review::to_json(file.replay, hits));
      } else {
        print_hits(file.replay, hits);
      }
    });
  };
  return read_recording(location, in).and_then([&](const Container& file) {
    return print(file).map_error(naming(in));
  });
}

}  // namespace afterimage::cli
