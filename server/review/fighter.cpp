#include "review/fighter.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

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
  const Reel& reel = replay_->reel();
  const std::int64_t second = replay_->tick_rate();
  std::vector<double> pings;  // From a second before the hit, up to the first change after it.
  bool has_next = false;

  const auto gather = [&](const SegmentPtr& segment) {
    for (const auto& [key, tick, value] : segment->tracks) {
      const double* number = std::get_if<double>(&value);
      if (has_next || key.owner != index_ || !number || reel.name(key.name) != tracks::ping ||
          tick > hit + longest_between_pings * second) {
        continue;
      }
      const double ping = std::clamp(*number, 0.0, worst_ping);
      if (tick <= hit - second) {
        pings.clear();
      }
      if (tick <= hit || !ping_.measured) {
        ping_.measured = ping;
      }
      has_next = tick > hit && (pings.empty() || pings.back() != ping);
      pings.push_back(ping);
    }
  };
  return reel.for_each_segment(hit - second, hit + longest_between_pings * second, gather).map([&] {
    if (!pings.empty()) {
      const auto [least, most] = std::ranges::minmax(pings);
      // One measurement alone may be a spike.
      ping_.least = least < most ? least * (1 - ping_jitter) : 0;
      ping_.most = most * (1 + ping_jitter);
      ping_.unsteady = most > 1.5 * least + 50;
    }
    // The tab list's ping starts at 0, and takes minutes to catch up.
    if (pings.empty() || !actor().first_hand) {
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

  return replay_->reel().for_each_segment(first, last, [&](const SegmentPtr& segment) {
    const Tick end = std::min(last, segment->range.last());
    for (Tick tick = std::max(first, segment->range.first); tick <= end; ++tick) {
      if (const Run* run = segment->run_at(index_, tick)) {
        path_.emplace_hint(path_.end(), tick, segment->sample(*run, tick, scene.anchor));
      }
    }
  });
}

Result<> Fighter::read_tracks(Tick tick) {
  const Reel& reel = replay_->reel();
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
  return std::clamp(track<double>(tracks::scale).value_or(1), 1.0 / 16, 16.0);
}

Box Fighter::hitbox(Pose pose) const {
  const minecraft::Hitbox build = minecraft::hitbox_of(actor(), pose);
  return Box::upright(build.width * scale(), build.height * scale());
}

Vec3 Fighter::eye(Pose pose) const {
  return {.y = minecraft::hitbox_of(actor(), pose).eyes * scale()};
}

}  // namespace afterimage::review
