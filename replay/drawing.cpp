#include "drawing.hpp"

#include <algorithm>
#include <cstdlib>

#include "blend.hpp"

namespace afterimage {
namespace {

/// Walks two lists that are sorted by `key`, and calls `visit(old, new)` for each key in either.
/// The pointer is null on the side that lacks it.
template <class Item, class Key, class Visit>
void merge(const std::vector<Item>& before, const std::vector<Item>& after, Key Item::* key,
           Visit visit) {
  auto a = before.begin();
  auto b = after.begin();
  while (a != before.end() || b != after.end()) {
    const bool in_before = b == after.end() || (a != before.end() && (*a).*key <= (*b).*key);
    const bool in_after = a == before.end() || (b != after.end() && (*b).*key <= (*a).*key);
    visit(in_before ? &*a++ : nullptr, in_after ? &*b++ : nullptr);
  }
}

Sample as_seen(const Picture::Body& body, const Camera& camera) {
  Sample sample = body.sample;
  if (body.index == camera.highlighted || (camera.reveals && sample.flags.invisible)) {
    sample.flags.glowing = true;
  }
  return sample;
}

void draw_bodies(Sink& sink, const Replay& replay, const Picture& from, const Picture& to,
                 const Passage& passage) {
  using Body = Picture::Body;
  const std::int64_t ticks =
      std::max<std::int64_t>(std::abs(to.playhead.tick - from.playhead.tick), 1);
  merge(from.bodies, to.bodies, &Body::index, [&](const Body* was, const Body* is) {
    if (is == nullptr) {
      return;
    }
    const Sample sample = as_seen(*is, passage.to);
    if (was == nullptr) {
      sink.spawn(is->index, replay.actor(is->index), sample);
      if (is_live(from, to, passage) && !std::ranges::binary_search(passage.late, is->index)) {
        sink.arrived(is->index);
      }
    } else if (sample != as_seen(*was, passage.from)) {
      const bool teleported =
          passage.jump || is_leap(was->sample.position, is->sample.position, ticks) ||
          std::ranges::find(passage.teleported, is->index) != passage.teleported.end();
      sink.move(is->index, sample, teleported);
    }
  });
}

void draw_tracks(Sink& sink, const Reel& reel, const Picture& from, const Picture& to) {
  using Track = Picture::Track;
  merge(from.tracks, to.tracks, &Track::key, [&](const Track* was, const Track* is) {
    if (is && (!was || was->value != is->value)) {
      sink.track(is->key.owner, reel.name(is->key.name),
                 to_value(is->value, reel.contents().names));
    } else if (was && !is && (!was->key.owner || to.find(*was->key.owner))) {
      sink.track(was->key.owner, reel.name(was->key.name), {});
    }
  });
}

void despawn_leavers(Sink& sink, const Picture& from, const Picture& to) {
  for (const Picture::Body& body : from.bodies) {
    if (!to.find(body.index)) {
      sink.despawn(body.index);
    }
  }
}

}  // namespace

void draw(Sink& sink, const Replay& replay, const Picture& from, const Picture& to,
          const Passage& passage) {
  if (to.scene != nullptr) {
    sink.frame(to.playhead.tick);
  }
  if (passage.jump) {
    sink.jump();
  }
  if (passage.to != passage.from) {
    sink.camera(passage.to);
  }
  const Picture nothing;
  const bool same_scene = from.scene == to.scene;
  const Picture& before = same_scene ? from : nothing;
  if (!same_scene) {
    draw_tracks(sink, Reel::of(replay), from, nothing);
    despawn_leavers(sink, from, nothing);
  }
  if (to.scene == nullptr) {
    return;
  }
  if (!same_scene) {
    sink.scene(*to.scene, to.anchor);
  }

  draw_bodies(sink, replay, before, to, passage);
  draw_tracks(sink, Reel::of(replay), before, to);

  const auto set_block = [&](BlockPos at, NameId block) {
    sink.block(to.anchor + at, Reel::of(replay).name(block));
  };
  if (same_scene) {
    to.blocks->difference(from.block_cursor, to.block_cursor, set_block);
  } else {
    to.blocks->state(*to.scene, to.block_cursor, set_block);
  }

  for (const RecordedMark* mark : passage.marks) {
    if (mark->tick >= to.scene->first && (passage.to.sounds || mark->kind != marks::sound)) {
      sink.mark(*mark, place_of(replay, *mark, to.anchor - to.scene->anchor));
    }
  }
  despawn_leavers(sink, before, to);
}

std::optional<Vec3> place_of(const Replay& replay, const RecordedMark& mark, BlockPos shift) {
  const Scene& scene = replay.scene_at(mark.tick);
  if (mark.place) {
    return (scene.anchor + shift).corner() + *mark.place;
  }
  // Someone who dies or quits is already not there at the tick of the mark.
  for (const Tick tick : {mark.tick, std::max(mark.tick - 1, scene.first)}) {
    const auto sample = mark.actor ? replay.sample(*mark.actor, tick) : std::nullopt;
    if (sample && *sample) {
      return (*sample)->position + shift.corner();
    }
  }
  return std::nullopt;
}

}  // namespace afterimage
