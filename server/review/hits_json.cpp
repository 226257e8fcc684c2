#include <cmath>

#include <nlohmann/json.hpp>

#include "labels.hpp"
#include "review/hits.hpp"

namespace afterimage::review {
namespace {

/// Positions are kept to a thousandth, so no figure is finer.
double to_thousandths(double number) {
  return std::round(number * 1000) / 1000;
}

nlohmann::ordered_json figure_or_null(std::optional<double> number) {
  return number ? nlohmann::ordered_json(to_thousandths(*number)) : nullptr;
}

nlohmann::ordered_json coordinates_of(Vec3 point) {
  return {to_thousandths(point.x), to_thousandths(point.y), to_thousandths(point.z)};
}

}  // namespace

nlohmann::ordered_json to_json(const Replay& replay, const std::vector<Hit>& hits) {
  const std::vector<std::string> labels = labels_of(replay);
  auto rows = nlohmann::ordered_json::array();
  for (const Hit& hit : hits) {
    const auto attacker = static_cast<std::size_t>(hit.attacker);
    const auto victim = static_cast<std::size_t>(hit.victim);
    const auto ticks = static_cast<double>(hit.tick - replay.first_tick());
    rows.push_back({{"tick", hit.tick.count},
                    {"seconds", to_thousandths(ticks / replay.tick_rate())},
                    {"attacker", labels[attacker]},
                    {"victim", labels[victim]},
                    {"attacker_index", attacker},
                    {"victim_index", victim},
                    {"reach", to_thousandths(hit.reach)},
                    {"reach_low", to_thousandths(hit.reach_low)},
                    {"reach_high", to_thousandths(hit.reach_high)},
                    {"usual_reach", to_thousandths(hit.usual_reach)},
                    {"angle", to_thousandths(hit.angle)},
                    {"angle_low", to_thousandths(hit.angle_low)},
                    {"ping", figure_or_null(hit.ping)},
                    {"eye", coordinates_of(hit.eye)},
                    {"nearest", coordinates_of(hit.nearest)},
                    {"knockback",
                     {{"given", figure_or_null(hit.knockback_given)},
                      {"moved", figure_or_null(hit.knockback_moved)}}},
                    {"notes", hit.notes}});
  }
  return rows;
}

}  // namespace afterimage::review
