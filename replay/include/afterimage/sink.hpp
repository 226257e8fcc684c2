#pragma once

#include <optional>
#include <string_view>

#include <afterimage/mark.hpp>
#include <afterimage/model.hpp>
#include <afterimage/replay.hpp>

namespace afterimage {

/// The one way out: what a playback draws on. It hears only what differs from the frame before,
/// in the coordinates of the anchor that is being played at.
///
/// Within a frame the calls come in the order in which they are declared here, so a mark can name
/// an actor that has just arrived or is about to go. They come on the playback's thread, and must
/// not call back into it. Views and references last only for the call.
class Sink {
 public:
  virtual ~Sink() = default;

  /// This frame does not follow from the last: it comes of a seek, a step back or a loop.
  virtual void jump() {}

  /// A scene begins, with its anchor drawn at `anchor`. The bodies of the scene before have been
  /// despawned, and its blocks no longer count. Each block that changes in this scene follows.
  virtual void scene(const Scene& /*scene*/, BlockPos /*anchor*/) {}

  virtual void spawn(ActorIndex index, const Actor& actor, const Sample& sample) = 0;
  /// `teleported` says not to draw the way there.
  virtual void move(ActorIndex index, const Sample& sample, bool teleported) = 0;

  /// A track of a body, or with no owner of the world. A body is spawned with no tracks.
  virtual void track(std::optional<ActorIndex> /*owner*/, std::string_view /*name*/,
                     const Value<ActorIndex>& /*value*/) {}
  virtual void block(BlockPos /*at*/, std::string_view /*block*/) {}

  /// Only when playing forwards. `place` is what `Playback::place_of` gives.
  virtual void mark(const RecordedMark& /*mark*/, std::optional<Vec3> /*place*/) {}

  virtual void despawn(ActorIndex index) = 0;
};

}  // namespace afterimage
