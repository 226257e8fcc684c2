#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <afterimage/mark.hpp>
#include <afterimage/model.hpp>
#include <afterimage/replay.hpp>

namespace afterimage {

/// How one viewer takes a playback in. `Controls` changes it.
struct Camera {
  /// Whose eyes they look through, whenever that actor is there.
  std::optional<ActorIndex> followed;
  /// This body comes to the sink glowing,
  std::optional<ActorIndex> highlighted;
  /// and with this, so do the invisible.
  bool reveals = false;
  /// Without it the sink gets no `sound` marks, and should make no noise for the others.
  bool sounds = true;

  friend bool operator==(const Camera&, const Camera&) = default;
};

/// What was written to a `Channel`. Its views last only for the call that it is given to.
struct ChannelRecord {
  Tick tick;
  std::string_view channel;
  std::uint32_t type = 0;
  std::span<const std::uint8_t> bytes;
  bool cancelled = false;
  bool keyframe = false;  ///< It is part of the state that follows a reset.
};

/// The one way out: what a playback draws on. It hears only what differs from the frame before,
/// in the coordinates of the anchor that is being played at.
///
/// Within a frame the calls come in the order in which they are declared here, so a mark can name
/// an actor that has just arrived or is about to go. They come on the playback's thread, and must
/// not call back into it. Views and references last only for the call.
class Sink {
 public:
  virtual ~Sink() = default;

  /// A frame begins, whether or not anything differs. Between two ticks, this is the earlier.
  virtual void frame(Tick /*tick*/) {}

  /// This frame does not follow from the last: it comes of a seek, a step back or a loop.
  virtual void jump() {}

  /// Until it hears otherwise, a sink's camera is `Camera{}`.
  virtual void camera(const Camera& /*camera*/) {}

  /// A scene begins, with its anchor drawn at `anchor`. The bodies of the scene before have been
  /// despawned, and its blocks no longer count. Each block that changes in this scene follows.
  virtual void scene(const Scene& /*scene*/, BlockPos /*anchor*/) {}

  virtual void spawn(ActorIndex /*index*/, const Actor& /*actor*/, const Sample& /*sample*/) {}
  /// The body that was just spawned really came at this moment, and may have an effect. One that a
  /// seek, a new scene or playing backwards brings in did not.
  virtual void arrived(ActorIndex /*index*/) {}
  /// `teleported` says not to draw the way there.
  virtual void move(ActorIndex /*index*/, const Sample& /*sample*/, bool /*teleported*/) {}

  /// A track of a body, or with no owner of the world. A body is spawned with no tracks.
  virtual void track(std::optional<ActorIndex> /*owner*/, std::string_view /*name*/,
                     const Value<ActorIndex>& /*value*/) {}
  virtual void block(BlockPos /*at*/, std::string_view /*block*/) {}

  /// Only when playing forwards. `place` is what `Playback::place_of` gives.
  virtual void mark(const RecordedMark& /*mark*/, std::optional<Vec3> /*place*/) {}

  virtual void despawn(ActorIndex /*index*/) {}

  /// Asked of each channel before a sink's first frame, and any that jumps or goes back.
  virtual bool wants(std::string_view /*channel*/) const { return false; }
  /// Forget all that this channel has said. The records that follow bring it up to this frame.
  virtual void reset(std::string_view /*channel*/) {}
  /// Records and resets come in the order in which they were written, whatever their channel.
  virtual void record(const ChannelRecord& /*record*/) {}

  /// The viewer has asked to be taken to this body.
  virtual void go_to(const Sample& /*body*/) {}

  /// Play has reached the last tick, and does not loop.
  virtual void finished() {}

  /// The sink has left, or the playback is over. Its bodies have been despawned.
  virtual void close() {}
};

}  // namespace afterimage
