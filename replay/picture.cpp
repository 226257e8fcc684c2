#include "picture.hpp"

#include <algorithm>

#include "blend.hpp"

namespace afterimage {
namespace {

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
      body.sample = blend(body.sample, next, picture.playhead.fraction);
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
    if (value != StoredValue{}) {
      picture.tracks.push_back({key, value});
    }
  }
}

}  // namespace

Result<> Picture::compose(const Replay& replay, Playhead at, BlockPos shift) {
  playhead = at;
  scene = &replay.scene_at(at.tick);
  anchor = scene->anchor + shift;
  const bool between_ticks = at.fraction > 0 && at.tick < scene->last;

  const Reel& reel = Reel::of(replay);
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
  drop_stray_tracks();
  block_cursor = blocks->cursor_after(at.tick);
  return {};
}

/// A rider is on its mount only while that is there, and gets on again when it returns.
void Picture::drop_stray_tracks() {
  std::erase_if(tracks, [this](const Track& track) {
    const auto* other = std::get_if<ActorIndex>(&track.value);
    return (track.key.owner && !find(*track.key.owner)) || (other && !find(*other));
  });
}

const Picture::Body* Picture::find(ActorIndex index) const {
  const auto body = std::ranges::lower_bound(bodies, index, {}, &Body::index);
  return body != bodies.end() && body->index == index ? &*body : nullptr;
}

}  // namespace afterimage
