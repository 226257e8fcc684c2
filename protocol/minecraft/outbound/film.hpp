#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <afterimage/playback.hpp>

#include "minecraft/outbound/stage.hpp"

namespace afterimage::minecraft {

/// A recording as the `recording.tmcpr` of a `.mcpr`: all that a spectator would be sent of it,
/// from login on, each packet with its time. It is made a piece at a time.
class Film {
 public:
  /// A client draws no further than the server's distance, and can be set to this at most.
  static constexpr std::int32_t least_view_distance = 32;

  /// The first scene is played at `anchor`, which is whole sections from its own.
  Film(const Replay& replay, BlockPos anchor, const Version& version);
  Film(const Film&) = delete;
  Film& operator=(const Film&) = delete;
  ~Film() = default;

  /// A piece that lasts until the next call, and is empty at the end. Fails at damaged motion or
  /// marks.
  Result<ByteView> next();

  /// That of the first frame to show this tick, or a later one.
  std::chrono::milliseconds time_of(Tick tick) const;
  /// From 0 to 1.
  double progress() const;
  const Playback& playback() const { return playback_; }
  /// Where the camera starts in a scene.
  Result<Viewpoint> opening_of(const Scene& scene) const;

  const Lexicon& lexicon() const { return stage_.lexicon(); }
  /// How many scenes so far have lost some ground to the limits of a `Footprint`.
  std::size_t scenes_cropped() const { return scenes_cropped_; }
  /// Why the first section that was left as a hole could not be read.
  const std::optional<Error>& hole() const { return hole_; }

 private:
  /// A client's tick, whatever the recording's is.
  static constexpr std::chrono::milliseconds frame_length{50};

  void write(ByteView packet);
  void log_in();
  Result<> draw_frame();
  Result<> lay_ground(const Scene& scene);
  Result<> move_sun(const Scene& scene);
  void send_view_distance();

  // In this order: a playback that ends draws on the stage, which writes to the piece.
  ByteWriter piece_;
  std::chrono::milliseconds now_{0};
  Outlet outlet_;
  Stage stage_;
  Playback playback_;
  BlockPos shift_;

  const Scene* scene_ = nullptr;
  std::int32_t view_distance_ = least_view_distance;
  std::size_t chunks_due_ = 0;
  std::size_t chunks_of_scene_ = 0;
  std::size_t scenes_cropped_ = 0;
  std::optional<Error> hole_;
  std::optional<double> recorded_time_;
  double shown_time_ = 0;
  bool ended_ = false;
};

}  // namespace afterimage::minecraft
