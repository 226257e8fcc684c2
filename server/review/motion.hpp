#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <afterimage/model.hpp>

#include "bytes.hpp"
#include "review/document.hpp"

namespace afterimage::review {

/// Writes bodies and tracks for page/motion.mjs, in stretches of time that each stand alone. So
/// neither this nor the browser ever holds more than a few.
class MotionWriter {
 public:
  /// Something about a body that lasts one frame.
  enum class Cue { leapt, swung, hurt };

  struct Stretch {
    std::int64_t first = 0;
    std::int64_t frames = 0;
  };

  explicit MotionWriter(Document& document) : document_{&document} {}

  void place(ActorIndex actor, const Sample& sample) { bodies_[actor].sample = sample; }
  /// Does nothing if the actor is not there.
  void cue(ActorIndex actor, Cue cue);
  void track(std::optional<ActorIndex> owner, std::string_view name,
             const Value<ActorIndex>& value);
  void remove(ActorIndex actor);

  /// `frame` must follow the last, unless there was a `flush` between.
  void end_frame(std::int64_t frame);
  void flush();

  const std::vector<Stretch>& stretches() const { return stretches_; }

 private:
  /// x, y, z, yaw, pitch and state.
  using Columns = std::array<ByteWriter, 6>;

  /// One body's frames in a row, within a stretch.
  struct Run {
    std::int64_t first = 0;
    std::int64_t frames = 0;
    Columns columns;
    std::array<std::int64_t, 3> position{};
    std::array<std::int64_t, 3> velocity{};
    std::array<std::int64_t, 2> look{};

    void add(const Sample& sample, unsigned cues);
  };

  struct Body {
    Sample sample;
    unsigned cues = 0;
    Run run;
  };

  using TrackKey = std::pair<std::optional<ActorIndex>, std::string>;

  void close_run(ActorIndex actor, Run& run);
  void log_track(const TrackKey& key, ByteView value);

  Document* document_;
  std::map<ActorIndex, Body> bodies_;
  std::map<TrackKey, Bytes> tracks_;
  std::vector<Stretch> stretches_;

  // The stretch that is open.
  Stretch open_;
  std::size_t samples_ = 0;
  ByteWriter runs_;
  Columns columns_;
  ByteWriter track_log_;
};

}  // namespace afterimage::review
