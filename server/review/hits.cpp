#include "review/hits.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "labels.hpp"
#include "minecraft/hitbox.hpp"
#include "minecraft/names.hpp"
#include "minecraft/outbound/numbers.hpp"
#include "reel.hpp"
#include "review/circumstances.hpp"
#include "review/fighter.hpp"
#include "review/hindsight.hpp"

namespace afterimage::review {
namespace {

/// Milliseconds in which a knockback has all but spent itself.
constexpr double flight = 500;

Vec3 level(Vec3 way) {
  return {way.x, 0, way.z};
}

/// The furthest that they went along `way` in one stretch of these ticks, whatever they did before.
std::optional<double> furthest_along(Vec3 way, const Fighter& victim, Tick first, Tick last) {
  if (length(way) == 0 || !victim.is_there(last)) {
    return std::nullopt;
  }
  const auto along = [&](Tick tick) { return dot(victim.at(tick).position, way) / length(way); };
  double rearmost = along(first);
  double furthest = 0;
  for (Tick tick = first; tick <= last; ++tick) {
    rearmost = std::min(rearmost, along(tick));
    furthest = std::max(furthest, along(tick) - rearmost);
  }
  return furthest;
}

/// Looks into one attack.
class Inquest {
 public:
  Inquest(const Replay& replay, const RecordedMark& attack, const Circumstances& circumstances,
          Fighter attacker, Fighter victim)
      : replay_{&replay},
        attack_{&attack},
        around_{circumstances},
        attacker_{std::move(attacker)},
        victim_{std::move(victim)},
        hit_{attack.tick, *attack.actor, *attack.target} {}

  Hit conclude(std::span<const std::string> labels) && {
    const double pace = around_.tps / replay_->tick_rate();
    measure_reach(pace);
    measure_knockback();

    note_manner();
    note_attacker(labels[static_cast<std::size_t>(hit_.attacker)]);
    note_victim(labels[static_cast<std::size_t>(hit_.victim)]);
    note_if(pace < steady_pace, "server at {:.0f} TPS", around_.tps);
    return std::move(hit_);
  }

 private:
  void measure_reach(double pace) {
    const Sample& from = attacker_.at(hit_.tick);
    const Sample& to = victim_.at(hit_.tick);
    hit_.eye = from.position + attacker_.eye(from.pose);
    const Approach approach{victim_.hitbox(to.pose), hit_.eye - to.position, gaze(from)};
    hit_.nearest = to.position + approach.point;
    hit_.reach = approach.reach;
    hit_.angle = approach.angle;

    const Hindsight bounds = reconstruct(*replay_, hit_.tick, attacker_, victim_, pace);
    // Sweeps and spears are judged by the server, so its view always counts.
    hit_.reach_low = std::min(bounds.least_reach, hit_.reach);
    hit_.reach_high = std::max(bounds.most_reach, hit_.reach);
    hit_.angle_low = std::min(bounds.least_angle, hit_.angle);
    hit_.ping = attacker_.ping().measured;
    hit_.usual_reach = around_.usual_reach;
  }

  void measure_knockback() {
    Vec3 way = level(victim_.at(hit_.tick).position - attacker_.at(hit_.tick).position);
    if (around_.push) {
      const Vec3 given = level(*around_.push);
      hit_.knockback_given = length(given);
      way = length(given) > 0 ? given : way;
    }
    // A player hears of it, and we of their flight, a ping later.
    const double wait = victim_.actor().is_player() ? victim_.ping().most : 0;
    hit_.knockback_moved = furthest_along(
        way, victim_, hit_.tick, hit_.tick + std::llround(ticks_in(wait + flight, *replay_)));
  }

  std::string_view held() const {
    return attacker_.track<std::string_view>(tracks::main_hand).value_or("");
  }

  template <class... Arguments>
  void note_if(bool applies, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    if (applies) {
      hit_.notes.push_back(fmt::format(format, std::forward<Arguments>(arguments)...));
    }
  }

  void note_manner() {
    note_if(minecraft::is_hit(*attack_, marks::Hit::critical), "critical");
    note_if(minecraft::is_hit(*attack_, marks::Hit::sweep), "sweep");
    note_if(minecraft::is_hit(*attack_, marks::Hit::knockback), "sprint hit");
    note_if(minecraft::is_hit(*attack_, marks::Hit::on_shield), "on a shield");

    note_if(around_.struck > 1, "one of {} struck at once, as by a sweep, which needs no aim",
            around_.struck);
    note_if(!around_.swung && replay_->mark_counts().contains(marks::swing),
            "no swing, as when a plugin deals the damage");
  }

  void note_attacker(std::string_view name) {
    const auto reach = attacker_.track<double>(tracks::reach);
    note_if(reach.has_value(), "{}: reach {:g}", name, reach.value_or(0));
    note_if(minecraft::is_spear(held()), "{}: spear", name);
    note_body(attacker_, name);
    note_if(!attacker_.actor().first_hand, "{}: recorded at second hand", name);

    const Fighter::Ping& ping = attacker_.ping();
    note_if(!ping.measured, "ping unknown");
    note_if(ping.unsteady, "ping unsteady: {:.0f} to {:.0f} ms allowed for", ping.least, ping.most);
  }

  void note_victim(std::string_view name) {
    const auto resistance = victim_.track<double>(tracks::knockback_resistance);
    note_if(resistance.has_value(), "{}: knockback resistance {:.0f}%", name,
            100 * resistance.value_or(0));
    // Vanilla does not tell clients of that attribute.
    const auto plates =
        std::ranges::count_if(std::span{tracks::equipment}.subspan(2), [this](auto slot) {
          const std::string_view item = victim_.track<std::string_view>(slot).value_or("");
          return minecraft::without_namespace(item).starts_with("netherite_");
        });
    note_if(!resistance && plates > 0, "{}: netherite armour takes {}% off knockback", name,
            10 * plates);
    note_body(victim_, name);
    note_if(!minecraft::has_known_size(victim_.actor()), "{}: size unknown, measured as a player",
            name);
  }

  void note_body(const Fighter& fighter, std::string_view name) {
    const auto scale = fighter.track<double>(tracks::scale);
    note_if(scale.has_value(), "{}: scale {:g}", name, scale.value_or(1));
    note_if(fighter.track<ActorIndex>(tracks::mount).has_value(), "{}: riding", name);
    for (const auto& [track, value] : fighter.tracks()) {
      const double* strength = std::get_if<double>(&value);
      if (strength != nullptr && track.starts_with(tracks::effect)) {
        std::string effect{minecraft::without_namespace(track.substr(tracks::effect.size()))};
        std::ranges::replace(effect, '_', ' ');
        hit_.notes.push_back(fmt::format("{}: {} {:g}", name, effect, *strength));
      }
    }
  }

  const Replay* replay_;
  const RecordedMark* attack_;
  Circumstances around_;
  Fighter attacker_;
  Fighter victim_;
  Hit hit_;
};

/// A mob has no screen, and its reach follows other rules.
bool is_players_blow(const RecordedMark& mark, const Replay& replay) {
  return mark.kind == marks::attack && mark.actor && mark.target && mark.actor != mark.target &&
         replay.actor(*mark.actor).is_player();
}

/// Absent if either party is not in the recording just then.
Result<std::optional<Hit>> examine(const Replay& replay, const RecordedMark& attack,
                                   std::span<const std::string> labels) {
  const Tick tick = attack.tick;
  auto attacker = Fighter::read(replay, *attack.actor, tick);
  if (!attacker || !*attacker) {
    return attacker.map([](const auto& /*nobody*/) { return std::optional<Hit>{}; });
  }
  auto victim = Fighter::read(replay, *attack.target, tick, (*attacker)->ping().most);
  if (!victim || !*victim) {
    return victim.map([](const auto& /*nobody*/) { return std::optional<Hit>{}; });
  }
  return circumstances_of(replay, attack).map([&](const Circumstances& around) {
    return std::optional{
        Inquest{replay, attack, around, std::move(**attacker), std::move(**victim)}.conclude(
            labels)};
  });
}

}  // namespace

Result<std::vector<Hit>> find_hits(const Replay& replay, const Progress& progress) {
  const std::vector<std::string> labels = labels_of(replay);
  std::vector<Hit> hits;
  for (const TickRange& range : Reel::of(replay).contents().segments) {
    if (progress) {
      progress(static_cast<double>(range.first - replay.first_tick()) /
               static_cast<double>(replay.ticks()));
    }
    const Result<SegmentPtr> segment = Reel::of(replay).segment_at(range.first);
    if (!segment) {
      return fail(segment.error());
    }
    for (const RecordedMark& mark : (*segment)->marks) {
      if (!is_players_blow(mark, replay)) {
        continue;
      }
      Result<std::optional<Hit>> hit = examine(replay, mark, labels);
      if (!hit) {
        return fail(hit.error());
      }
      if (*hit) {
        hits.push_back(std::move(**hit));
      }
    }
  }
  return hits;
}

}  // namespace afterimage::review
