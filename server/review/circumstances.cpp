#include "review/circumstances.hpp"

#include <algorithm>
#include <cmath>

#include "last_value.hpp"
#include "minecraft/hitbox.hpp"
#include "reel.hpp"
#include "review/fighter.hpp"

namespace afterimage::review {
namespace {

/// Milliseconds by which a server's news of a knockback may follow that of the hit.
constexpr double knockback_delay = 100;
/// Milliseconds before a hit in which its click may lie.
constexpr double lead_up = 250;

Result<> read_marks(const Replay& replay, const RecordedMark& attack, Circumstances& found) {
  const Tick first = attack.tick - std::llround(ticks_in(lead_up, replay));
  const Tick last = attack.tick + std::llround(ticks_in(knockback_delay, replay));
  return Reel::of(replay).for_each_segment(first, last, [&](const SegmentPtr& segment) {
    for (const RecordedMark& mark : segment->marks_in(first, last)) {
      if (mark.actor == attack.actor) {
        found.struck += mark.kind == marks::attack && mark.tick == attack.tick ? 1 : 0;
        found.swung = found.swung || mark.kind == marks::swing;
      } else if (mark.actor == attack.target && mark.kind == marks::knockback &&
                 mark.tick >= attack.tick && !found.push) {
        found.push = {mark.number(0), mark.number(1), mark.number(2)};
      }
    }
  });
}

/// A segment that cannot be read has no value here, and fails where the fighters are read.
template <class T>
std::optional<T> last_readable(const Replay& replay, std::string_view track,
                               std::optional<ActorIndex> owner, Tick tick) {
  return last_value<T>(replay, track, owner, tick).value_or(std::nullopt);
}

}  // namespace

Result<Circumstances> circumstances_of(const Replay& replay, const RecordedMark& attack) {
  Circumstances found{.tps = static_cast<double>(replay.tick_rate())};
  // They may have put a spear away since they clicked.
  for (const Tick tick : {attack.tick, attack.tick - std::llround(ticks_in(lead_up, replay))}) {
    const auto item =
        last_readable<std::string_view>(replay, tracks::main_hand, attack.actor, tick);
    const auto attribute = last_readable<double>(replay, tracks::reach, attack.actor, tick);
    found.usual_reach =
        std::max(found.usual_reach, minecraft::usual_reach(item.value_or(""), attribute));
  }
  // A stall shows only in the next report. A plugin's feed may keep TPS for each body.
  for (const Tick tick : {attack.tick, attack.tick + replay.tick_rate()}) {
    for (const auto owner : {std::optional<ActorIndex>{}, attack.actor}) {
      const auto tps = last_readable<double>(replay, tracks::tps, owner, tick);
      found.tps = std::clamp(tps.value_or(found.tps), 0.0, found.tps);
    }
  }
  return read_marks(replay, attack, found).map([&] { return found; });
}

}  // namespace afterimage::review
