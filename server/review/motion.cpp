#include "review/motion.hpp"

#include <cmath>
#include <type_traits>
#include <variant>

namespace afterimage::review {
namespace {

// A stretch closes at either. The browser inflates a whole one to show any frame of it.
constexpr std::int64_t most_stretch_frames = 2048;
constexpr std::size_t most_stretch_samples = 65'536;
// But not before this, however large the cast, since each stretch restates all its tracks.
constexpr std::int64_t least_stretch_frames = 32;

// page/motion.mjs reads these by number.
static_assert(static_cast<int>(Pose::crawling) == 2 && static_cast<int>(Pose::dying) == 6);
static_assert(std::is_same_v<Value<ActorIndex>,
                             std::variant<std::monostate, double, std::string_view, ActorIndex>>);

/// From the lowest bit: three cues, three bits of pose, and the flags.
unsigned state_bits(const Sample& sample, unsigned cues) {
  const Flags flags = sample.flags;
  unsigned state = cues | static_cast<unsigned>(sample.pose) << 3;
  unsigned bit = 1U << 6;
  for (const bool flag : {flags.on_ground, flags.sprinting, flags.burning, flags.invisible,
                          flags.glowing, flags.hand_raised}) {
    state |= flag ? bit : 0;
    bit <<= 1;
  }
  return state;
}

/// Which alternative it is, and then that.
Bytes track_bytes(const Value<ActorIndex>& value) {
  ByteWriter out;
  out.varint(value.index());
  if (const auto* number = std::get_if<double>(&value)) {
    out.fixed(*number);
  } else if (const auto* text = std::get_if<std::string_view>(&value)) {
    out.text(*text);
  } else if (const auto* actor = std::get_if<ActorIndex>(&value)) {
    write_actor(out, *actor);
  }
  return out.take();
}

}  // namespace

/// A position goes as the change in its velocity, and a look as the whole degrees that it turned.
void MotionWriter::Run::add(const Sample& sample, unsigned cues) {
  const std::array at{sample.position.x, sample.position.y, sample.position.z};
  for (std::size_t axis = 0; axis < at.size(); ++axis) {
    const std::int64_t moved = to_centimetres(at[axis]) - position[axis];
    columns[axis].zigzag(moved - velocity[axis]);
    position[axis] += moved;
    velocity[axis] = frames == 0 ? 0 : moved;
  }

  const std::array angles{sample.head_yaw.value_or(sample.yaw), sample.pitch};
  for (std::size_t axis = 0; axis < angles.size(); ++axis) {
    const std::int64_t degrees = std::llround(angles[axis]);
    columns[at.size() + axis].zigzag(degrees - std::exchange(look[axis], degrees));
  }

  columns.back().varint(state_bits(sample, cues));
  ++frames;
}

void MotionWriter::cue(ActorIndex actor, Cue cue) {
  if (const auto body = bodies_.find(actor); body != bodies_.end()) {
    body->second.cues |= 1U << static_cast<unsigned>(cue);
  }
}

void MotionWriter::track(std::optional<ActorIndex> owner, std::string_view name,
                         const Value<ActorIndex>& value) {
  const TrackKey key{owner, name};
  log_track(key, tracks_[key] = track_bytes(value));
  if (std::holds_alternative<std::monostate>(value)) {
    tracks_.erase(key);
  }
}

void MotionWriter::remove(ActorIndex actor) {
  if (auto body = bodies_.extract(actor)) {
    close_run(actor, body.mapped().run);
  }
  auto track = tracks_.lower_bound({actor, ""});
  for (; track != tracks_.end() && track->first.first == actor; track = tracks_.erase(track)) {
    log_track(track->first, track_bytes({}));
  }
}

void MotionWriter::end_frame(std::int64_t frame) {
  if (open_.frames == 0) {
    open_.first = frame;
  }
  for (auto& [actor, body] : bodies_) {
    if (body.run.frames == 0) {
      body.run.first = open_.frames;
    }
    body.run.add(body.sample, std::exchange(body.cues, 0));
  }
  samples_ += bodies_.size();
  ++open_.frames;
  const bool is_full = open_.frames >= most_stretch_frames || samples_ >= most_stretch_samples;
  if (is_full && open_.frames >= least_stretch_frames) {
    flush();
  }
}

void MotionWriter::flush() {
  if (open_.frames == 0) {
    return;
  }
  for (auto& [actor, body] : bodies_) {
    close_run(actor, body.run);
  }

  ByteWriter part;
  part.sized(runs_.take());
  part.sized(track_log_.take());
  for (ByteWriter& column : columns_) {
    part.sized(column.take());
  }
  document_->add("motion", part.view());
  stretches_.push_back(std::exchange(open_, {}));
  samples_ = 0;

  for (const auto& [key, value] : tracks_) {
    log_track(key, value);
  }
}

void MotionWriter::close_run(ActorIndex actor, Run& run) {
  if (run.frames == 0) {
    return;
  }
  runs_.varint(static_cast<std::uint64_t>(actor));
  runs_.varint(static_cast<std::uint64_t>(run.first));
  runs_.varint(static_cast<std::uint64_t>(run.frames));
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    columns_[i].raw(run.columns[i].view());
  }
  run = {};
}

void MotionWriter::log_track(const TrackKey& key, ByteView value) {
  track_log_.varint(static_cast<std::uint64_t>(open_.frames));
  write_actor(track_log_, key.first);
  track_log_.text(key.second);
  track_log_.raw(value);
}

}  // namespace afterimage::review
