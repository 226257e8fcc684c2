// A client shows its own player in the present and everybody else in the past. Nobody tells us how
// far in the past, so every delay that could be is tried, and the extremes are kept.

#include "review/hindsight.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <set>
#include <vector>

#include "minecraft/hitbox.hpp"

namespace afterimage::review {
namespace {

// In milliseconds.
constexpr double server_tick = 50;
/// From a click's arrival to the news of the hit.
constexpr double handling = 3 * server_tick;
/// How often a server sends a body's position.
constexpr double player_interval = 2 * server_tick;
constexpr double mob_interval = 3 * server_tick;
/// How long a client takes to glide to it.
constexpr double smoothing = 3 * server_tick;

/// In blocks. It bounds the search for a body that has no width.
constexpr double shortest_stride = 0.1;

/// In order.
using Span = std::vector<Tick>;

/// From `before` milliseconds before `tick` to `after` after it, rounded outwards. In a fast
/// recording it has only a tick for each of the game's, or the search would take for ever.
Span around(Tick tick, double before, double after, const Replay& replay) {
  const Tick last = tick + std::llround(std::ceil(ticks_in(after, replay)));
  const auto stride = std::max(std::llround(ticks_in(server_tick, replay)), 1LL);
  Span span;
  for (Tick at = tick - std::llround(std::ceil(ticks_in(before, replay))); at < last;
       at = at + stride) {
    span.push_back(at);
  }
  span.push_back(last);
  return span;
}

std::set<Pose> poses_in(const Span& span, const Fighter& fighter) {
  std::set<Pose> poses;
  for (const Tick tick : span) {
    poses.insert(fighter.at(tick).pose);
  }
  return poses;
}

/// One guess at the attacker's own state.
struct Stance {
  Vec3 eye;
  double doubt;
  std::vector<Vec3> gazes;
};

/// Widens `bounds` to take in the victim as they were anywhere in `seen`, or between such places.
void allow_for(const Stance& stance, const Fighter& victim, const Span& seen, Hindsight& bounds) {
  std::vector<Vec3> eyes;  // As from the victim's feet, so that their box stands still.
  eyes.reserve(seen.size());
  for (const Tick tick : seen) {
    eyes.push_back(stance.eye - victim.at(tick).position);
  }
  const double doubt = stance.doubt + victim.doubt(seen.front());

  for (const Pose pose : poses_in(seen, victim)) {
    const Box box = victim.hitbox(pose);
    bounds.least_reach = std::min(bounds.least_reach, least_distance(box, eyes) - doubt);

    for (const Vec3 eye : eyes) {
      bounds.most_reach = std::max(bounds.most_reach, distance(box, eye) + doubt);
    }

    const Shape widened = grown(box, doubt);
    const auto aim_at = [&](Vec3 feet) {
      for (const Vec3 way : stance.gazes) {
        bounds.least_angle =
            std::min(bounds.least_angle, angle_to(widened, stance.eye - feet, way));
      }
    };
    // One who is fast may cross the crosshair between two ticks.
    const double stride = std::max(box.high.x - box.low.x, shortest_stride);
    for (std::size_t i = 0; i < seen.size() && bounds.least_angle > 0; ++i) {
      aim_at(victim.at(seen[i]).position);
      if (i + 1 < seen.size()) {
        std::ranges::for_each(victim.places_between(seen[i], seen[i + 1], stride), aim_at);
      }
    }
  }
}

}  // namespace

Hindsight reconstruct(const Replay& replay, Tick hit, const Fighter& attacker,
                      const Fighter& victim, double pace) {
  const Fighter::Ping& ping = attacker.ping();
  // The victim's own move takes a tick to be passed on, and the client a tick to take it up.
  const double longest_lag = ping.most + smoothing + 2 * server_tick +
                             (victim.actor().is_player() ? player_interval : mob_interval);
  // Anybody's move may also be recorded a tick late.
  const double shortest_lag = ping.least * pace - server_tick;
  // At second hand the attacker's own moves are late too, or early if the recording is their own.
  const bool exact = attacker.actor().first_hand;
  const double early = exact ? 0 : ping.most;
  const double late = exact ? 0 : player_interval + server_tick;
  // If it is the victim's own, their moves are in it a ping before they hear of the hit.
  const double victims_ping = exact ? 0 : victim.ping().most;
  // A slow second may have been one long stall, through which the recording's clock ran on.
  const double stall = pace < steady_pace ? 1000 * (1 - pace) : 0;

  Hindsight bounds{std::numeric_limits<double>::infinity(), 0, 180};
  for (const Tick click : around(hit, handling + stall, server_tick, replay)) {
    const Span seen = around(click, longest_lag + victims_ping, -shortest_lag, replay);
    for (const Tick tick : around(click, early, late, replay)) {
      // A client clicks before it tells of its turn, and sneaks before the server says so.
      const Span told = around(tick, 0, 2 * server_tick, replay);
      Stance stance{.doubt = attacker.doubt(tick)};
      for (const Tick look : told) {
        stance.gazes.push_back(gaze(attacker.at(look)));
      }
      for (const Pose pose : poses_in(told, attacker)) {
        stance.eye = attacker.at(tick).position + attacker.eye(pose);
        allow_for(stance, victim, seen, bounds);
      }
    }
  }
  if (!minecraft::has_known_size(victim.actor())) {
    return {.most_reach = bounds.most_reach};
  }
  bounds.least_reach = std::max(bounds.least_reach, 0.0);
  return bounds;
}

}  // namespace afterimage::review
