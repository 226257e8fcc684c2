#include "review/fighter.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

#include "blend.hpp"
#include "minecraft/hitbox.hpp"
#include "reel.hpp"

namespace afterimage::review {
namespace {

constexpr double worst_unmeasured_ping = 500;
constexpr double worst_ping = 5000;
/// In seconds, as vanilla has it.
constexpr std::int64_t longest_between_pings = 15;
/// A ping is measured now and then, and may stray this much from one time to the next.
constexpr double ping_jitter = 0.25;

struct Reading {
  Tick tick;
  double ping;
};

/// From the one that held a second before the hit, up to the first change after it.
Result<std::vector<Reading>> pings_around(const Replay& replay, ActorIndex index, Tick hit) {
  const Tick first = hit - replay.tick_rate();
  const Tick last = hit + longest_between_pings * replay.tick_rate();
  std::vector<Reading> readings;
  const auto gather = [&](const SegmentPtr& segment) {
    for (const auto& [key, tick, value] : segment->tracks) {
      const double* number = std::get_if<double>(&value);
      if (key.owner != index || !number || tick > last ||
          Reel::of(replay).name(key.name) != tracks::ping) {
        continue;
      }
      if (tick <= first) {
        readings.clear();
      }
      // Each segment restates it.
      const double ping = std::clamp(*number, 0.0, worst_ping);
      if (readings.empty() || (readings.back().tick <= hit && readings.back().ping != ping)) {
        readings.push_back({tick, ping});
      }
    }
  };
  return Reel::of(replay).for_each_segment(first, last, gather).map([&] { return readings; });
}

Fighter::Ping judge_ping(const std::vector<Reading>& readings, Tick hit) {
  if (readings.empty()) {
    return {};
  }
  const bool ends_later = readings.size() > 1 && readings.back().tick > hit;
  const auto [least, most] = std::ranges::minmax(readings, {}, &Reading::ping);
  return {.measured = readings[readings.size() - (ends_later ? 2 : 1)].ping,
          // One measurement alone may be a spike.
          .least = least.ping < most.ping ? least.ping * (1 - ping_jitter) : 0,
          .most = most.ping * (1 + ping_jitter),
          .unsteady = most.ping > 1.5 * least.ping + 50};
}

}  // namespace

Result<std::optional<Fighter>> Fighter::read(const Replay& replay, ActorIndex index, Tick hit,
                                             double others_ping) {
  Fighter fighter{replay, index};
  // Someone who dies of a blow is already not there at its tick, and has no tracks.
  const auto last_seen = [&] { return fighter.is_there(hit) ? hit : hit - 1; };
  return fighter.read_ping(hit)
      .and_then([&] { return fighter.read_path(hit, others_ping); })
      .and_then([&] { return fighter.read_tracks(last_seen()); })
      .map([&] {
        return fighter.is_there(last_seen()) ? std::optional{std::move(fighter)} : std::nullopt;
      });
}

Result<> Fighter::read_ping(Tick hit) {
  return pings_around(*replay_, index_, hit).map([&](const std::vector<Reading>& readings) {
    ping_ = judge_ping(readings, hit);
    // The tab list's ping starts at 0, and takes minutes to catch up.
    if (readings.empty() || !actor().first_hand) {
      ping_.least = 0;
      ping_.most = std::max(ping_.most, worst_unmeasured_ping);
    }
  });
}

Result<> Fighter::read_path(Tick hit, double others_ping) {
  const auto span = std::llround(ticks_in(ping_.most + others_ping + 2000, *replay_));
  const Scene& scene = replay_->scene_at(hit);
  const Tick first = std::max(hit - span, scene.first);
  const Tick last = std::min(hit + span, scene.last);

  return Reel::of(*replay_).for_each_segment(first, last, [&](const SegmentPtr& segment) {
    const Tick end = std::min(last, segment->range.last());
    for (Tick tick = std::max(first, segment->range.first); tick <= end; ++tick) {
      if (const Run* run = segment->run_at(index_, tick)) {
        path_.emplace_hint(path_.end(), tick, segment->sample(*run, tick, scene.anchor));
      }
    }
    for (const RecordedMark& mark : segment->marks_in(first, last)) {
      if (mark.actor == index_ && is_teleport(mark)) {
        teleports_.insert(mark.tick);
      }
    }
  });
}

Result<> Fighter::read_tracks(Tick tick) {
  const Reel& reel = Reel::of(*replay_);
  return reel.for_each_segment(tick, tick, [&](const SegmentPtr& segment) {
    for (const TrackChange& change : segment->tracks) {
      if (change.key.owner == index_ && change.tick <= tick) {
        tracks_[reel.name(change.key.name)] = to_value(change.value, reel.contents().names);
      }
    }
  });
}

const Sample& Fighter::at(Tick tick) const {
  const auto after = path_.upper_bound(tick);
  return (after == path_.begin() ? after : std::prev(after))->second;
}

std::vector<Vec3> Fighter::places_between(Tick first, Tick last, double stride) const {
  const Sample& from = at(first);
  const Sample& to = at(last);
  const auto teleport = teleports_.upper_bound(first);
  // The two are at most one of the game's own ticks apart, however fast the recording is.
  if (!is_there(first) || (teleport != teleports_.end() && *teleport <= last) ||
      is_leap(from.position, to.position, 1)) {
    return {};
  }
  std::vector<Vec3> places;
  const auto steps = static_cast<int>(std::ceil(length(to.position - from.position) / stride));
  for (int step = 1; step < steps; ++step) {
    places.push_back(blend(from, to, static_cast<double>(step) / steps).position);
  }
  return places;
}

double Fighter::doubt(Tick tick) const {
  constexpr double rounding = 0.002;  // On the wire, and in the recording.
  double doubt = rounding;

  // Before the recording has them, they may have come from any side, as fast as they went on.
  if (const auto& [first, sample] = *path_.begin(); tick < first) {
    constexpr std::int64_t ticks = 3;
    const double speed = length(at(first + ticks).position - sample.position) / ticks;
    doubt += speed * static_cast<double>(first - tick);
  }
  // Servers do not say where a rider sits.
  if (const auto mount = track<ActorIndex>(tracks::mount)) {
    const minecraft::Hitbox seat = minecraft::hitbox_of(replay_->actor(*mount), Pose::standing);
    doubt += std::hypot(seat.width / 2, seat.height);
  }
  return doubt;
}

double Fighter::scale() const {
  return scale_from(track<double>(tracks::scale));
}

Box Fighter::hitbox(Pose pose) const {
  const minecraft::Hitbox build = minecraft::hitbox_of(actor(), pose);
  return Box::upright(build.width * scale(), build.height * scale());
}

Vec3 Fighter::eye(Pose pose) const {
  return {.y = minecraft::hitbox_of(actor(), pose).eyes * scale()};
}

}  // namespace afterimage::review
