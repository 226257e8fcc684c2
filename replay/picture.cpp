#include "picture.hpp"

#include <algorithm>
#include <cmath>

namespace afterimage {
namespace {

/// Blocks a tick. A rocket-driven elytra makes less than half of it.
constexpr double fastest_motion = 8;

float turn_towards(float from, float to, double fraction) {
  const double turn = std::remainder(static_cast<double>(to - from), 360.0);
  return static_cast<float>(std::remainder(from + turn * fraction, 360.0));
}

void blend(Sample& sample, const Sample& next, double fraction) {
  if (sample.head_yaw || next.head_yaw) {
    sample.head_yaw = turn_towards(sample.head_yaw.value_or(sample.yaw),
                                   next.head_yaw.value_or(next.yaw), fraction);
  }
  sample.position = sample.position + (next.position - sample.position) * fraction;
  sample.yaw = turn_towards(sample.yaw, next.yaw, fraction);
  sample.pitch = turn_towards(sample.pitch, next.pitch, fraction);
}

void interpolate(Picture& picture) {
  const Segment& segment = *picture.next_segment;
  const Tick tick = picture.playhead.tick + 1;
  for (auto& body : picture.bodies) {
    const Run* run = segment.run_at(body.index, tick);
    if (run == nullptr || std::ranges::any_of(segment.marks_in(tick, tick), [&](const auto& mark) {
          return mark.actor == body.index && is_teleport(mark);
        })) {
      continue;
    }
    const Sample next = segment.sample(*run, tick, picture.anchor);
    if (!is_leap(body.sample.position, next.position, 1)) {
      blend(body.sample, next, picture.playhead.fraction);
    }
  }
}

void gather_tracks(Picture& picture) {
  picture.tracks.clear();
  for (const auto& [key, tick, value] : picture.segment->tracks) {
    if (tick > picture.playhead.tick) {
      continue;
    }
    if (!picture.tracks.empty() && picture.tracks.back().key == key) {
      picture.tracks.pop_back();
    }
    if (value != StoredValue{} && (!key.owner || picture.find(*key.owner) != nullptr)) {
      picture.tracks.push_back({key, value});
    }
  }
  // A rider is on its mount only while that is there, and gets on again when it returns.
  std::erase_if(picture.tracks, [&](const Picture::Track& track) {
    const auto* other = std::get_if<ActorIndex>(&track.value);
    return other && !picture.find(*other);
  });
}

}  // namespace

Result<> Picture::compose(const Replay& replay, Playhead at, BlockPos shift) {
  playhead = at;
  scene = &replay.scene_at(at.tick);
  anchor = scene->anchor + shift;
  const bool between_ticks = at.fraction > 0 && at.tick < scene->last;

  const Reel& reel = replay.reel();
  const auto hold = [](auto& held, auto read) {
    return read.map([&](auto& pointer) { held = std::move(pointer); });
  };
  Result<> read =
      hold(segment, reel.segment_at(at.tick))
          .and_then([&] {
            return hold(next_segment, reel.segment_at(between_ticks ? at.tick + 1 : at.tick));
          })
          .and_then([&] { return hold(blocks, reel.block_log()); });
  if (!read) {
    return read;
  }

  bodies.clear();
  for (const Run& run : segment->runs) {
    if (run.range.contains(at.tick)) {
      bodies.push_back({run.actor, segment->sample(run, at.tick, anchor)});
    }
  }
  if (between_ticks) {
    interpolate(*this);
  }
  gather_tracks(*this);
  block_cursor = blocks->cursor_after(at.tick);
  return {};
}

const Picture::Body* Picture::find(ActorIndex index) const {
  const auto body = std::ranges::lower_bound(bodies, index, {}, &Body::index);
  return body != bodies.end() && body->index == index ? &*body : nullptr;
}

bool is_teleport(const RecordedMark& mark) {
  return mark.kind == marks::teleport || mark.kind == marks::respawn;
}

bool is_leap(Vec3 from, Vec3 to, std::int64_t ticks) {
  const Vec3 way = to - from;
  const double reach = fastest_motion * static_cast<double>(ticks);
  return way.x * way.x + way.y * way.y + way.z * way.z > reach * reach;
}

}  // namespace afterimage
