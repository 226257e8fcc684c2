#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <afterimage/mark.hpp>
#include <afterimage/model.hpp>
#include <afterimage/result.hpp>
#include <afterimage/section.hpp>

namespace afterimage {

class Reel;

using UtcTime = std::chrono::sys_time<std::chrono::milliseconds>;

/// What the caller says about a recording.
struct Header {
  std::string label;
  std::optional<UtcTime> started;  ///< Passed in, since a recorder reads no clock.
  std::string server;
  std::map<std::string, std::string> attributes;
  std::string kind;       ///< A word to search by, such as `duel` or `death`.
  bool captured = false;  ///< Cut from the black box, so its players did not ask for it.

  friend bool operator==(const Header&, const Header&) = default;
};

/// What a recorder left out at its limits.
struct Dropped {
  std::uint64_t actors = 0;
  std::uint64_t block_changes = 0;
  std::uint64_t marks = 0;
  std::uint64_t sections = 0;
  bool ending = false;       ///< It stopped itself, at the limit of time or size.
  bool interrupted = false;  ///< It was cut short, or is what could be recovered of a file.

  friend bool operator==(const Dropped&, const Dropped&) = default;
};

/// A stretch of a recording in one place.
struct Scene {
  struct Ground {
    SectionPos at;          ///< In the world, not relative to the anchor.
    std::uint32_t section;  ///< For `Replay::section`.

    friend bool operator==(const Ground&, const Ground&) = default;
  };

  Tick first;
  Tick last;
  BlockPos anchor;
  World world;
  std::vector<Ground> ground;  ///< As it was before the first tick, in order of position.

  friend bool operator==(const Scene&, const Scene&) = default;
};

/// A finished recording, of at least one tick. It is immutable and cheap to copy, and any thread
/// may read it. It is decoded a piece at a time, into a bounded cache that all copies share, so a
/// read fails if it meets a damaged piece. `<afterimage/file.hpp>` turns it into bytes and back.
///
/// The references and views that it gives last as long as any copy of it.
class Replay {
 public:
  const Header& header() const;
  int tick_rate() const;
  Tick first_tick() const;
  Tick last_tick() const;
  std::int64_t ticks() const { return last_tick() - first_tick() + 1; }

  std::span<const Actor> actors() const;
  /// `index` must be one of this replay's.
  const Actor& actor(ActorIndex index) const { return actors()[static_cast<std::size_t>(index)]; }
  std::span<const Scene> scenes() const;
  /// A tick outside the recording gives the nearest scene.
  const Scene& scene_at(Tick tick) const;
  /// Each kind of mark that it has, and how many.
  const std::map<std::string, std::uint64_t>& mark_counts() const;
  /// Each channel, and how many records it has besides keyframes and checksums.
  const std::map<std::string, std::uint64_t>& channels() const;
  const Dropped& dropped() const;

  /// Where an actor was, in the world's own coordinates. Absent if it was not there.
  [[nodiscard]] Result<std::optional<Sample>> sample(ActorIndex actor, Tick tick) const;
  /// The last value of a track, at or before `tick`. With no owner it is the world's.
  [[nodiscard]] Result<Value<ActorIndex>> last(std::string_view track,
                                               std::optional<ActorIndex> owner, Tick tick) const;
  /// What `Feed::offer` had been given by `tick`. The match's clock is `tracks::clock`.
  [[nodiscard]] Result<std::optional<double>> parameter(Holder<ActorIndex> holder,
                                                        std::string_view name, Tick tick) const;
  /// The marks from `first` to `last`, both included, in order.
  [[nodiscard]] Result<std::vector<RecordedMark>> marks(Tick first, Tick last) const;
  [[nodiscard]] Result<SectionPtr> section(const Scene::Ground& ground) const;

 private:
  friend class Reel;

  explicit Replay(std::shared_ptr<const Reel> reel) : reel_{std::move(reel)} {}

  std::shared_ptr<const Reel> reel_;
};

}  // namespace afterimage
