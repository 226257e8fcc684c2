#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <afterimage/feed.hpp>
#include <afterimage/model.hpp>
#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>

namespace afterimage {

class Ring;
struct SnapshotState;

/// What one caller asks of the black box. A value out of its range is brought into it.
struct BlackBoxOptions {
  std::chrono::seconds window{60};  ///< 10 to 300.
  int radius = 32;                  ///< How far a capture reaches from its route; 8 to 96.
  int vertical_margin = 6;          ///< Ground kept below and above its actors; up to 96.
  std::size_t max_chunks = 400;     ///< Of ground in one capture; up to 2,000.

  /// Besides players; up to 20,000. Past it, those that are far from every player give way.
  std::size_t max_entities = 4000;
  /// For motion, marks and block changes; 1 MiB to 1 GiB. Past it the window shortens.
  std::size_t max_bytes = std::size_t{64} << 20;
  /// For ground that the feed has since unloaded; up to 1 GiB. Past it the oldest is forgotten.
  std::size_t max_ground_bytes = std::size_t{64} << 20;

  friend bool operator==(const BlackBoxOptions&, const BlackBoxOptions&) = default;
};

/// What the box now holds, to set beside its options.
struct BlackBoxUsage {
  std::int64_t ticks = 0;  ///< How far back a capture could now go.
  std::size_t bytes = 0;
  std::size_t ground_bytes = 0;
  std::size_t entities = 0;
  std::size_t entities_left_out = 0;
};

/// Whom or what a capture is of: an actor in the feed, anyone by UUID, or a place.
using Subject = std::variant<ActorId, Uuid, Anchor>;

struct CaptureOptions {
  /// Left empty, its kind is `capture` and its label names the subject.
  Header header;

  /// How far to go back, from now or from when the subject left. By default, the whole window.
  std::optional<std::chrono::seconds> before;
  std::chrono::seconds after{0};  ///< Up to 60.
  std::optional<int> radius;      ///< 8 to 96. By default, the box's.

  /// Makes it a clip, with these channels. It goes back to where each has a keyframe, or if the
  /// window has none so early, starts at the first. Records are opaque, so nobody is hidden in
  /// them.
  std::vector<std::string> channels;

  /// The time of asking, from which the header's start is worked out. By default, the system's.
  std::optional<UtcTime> now;
};

/// Narrows a capture to what one player was shown. Either test may be left empty, to pass all.
/// They run on the thread that calls `Snapshot::cut`.
struct Sieve {
  /// An actor that fails is left out of that tick as if they were hidden.
  std::function<bool(const Uuid& actor, Tick tick)> actor;
  std::function<bool(const Mark& mark, Tick tick)> mark;
};

/// A capture that has yet to be cut. It is immutable and cheap to copy, any thread may use it,
/// and it outlives its box.
class Snapshot {
 public:
  /// This is the slow part, so call it on another thread. Fails if the window is empty.
  [[nodiscard]] Result<Replay> cut(const Sieve& sieve = {}) const;

 private:
  friend class BlackBox;

  explicit Snapshot(std::shared_ptr<const SnapshotState> state) : state_{std::move(state)} {}

  std::shared_ptr<const SnapshotState> state_;
};

/// One caller's share in a feed's black box, which keeps the last minute from the next commit on.
/// A feed has one box, for as long as any share lives; each of its options is the most generous
/// that a living share asks for.
///
/// Use it on the feed's thread. If it outlives the feed, captures fail and do no harm.
class BlackBox {
 public:
  explicit BlackBox(Feed& feed, const BlackBoxOptions& options = {});
  BlackBox(BlackBox&&) noexcept;
  BlackBox& operator=(BlackBox&&) noexcept;
  /// Forgets this caller's hidden players, and its captures that are still waiting: see `flush`.
  ~BlackBox();

  /// No capture has the ticks for which any caller hid somebody, and one that is taken while they
  /// are hidden has nothing of them at all. They need not be in the feed yet.
  void hide(Uuid who);
  /// Takes back this caller's `hide`.
  void show(Uuid who);

  /// `on_ready` runs at the end of the next commit, so that this tick is in the capture, or
  /// `options.after` later. It may use or destroy the box.
  Result<> capture(const Subject& subject, CaptureOptions options,
                   std::function<void(Snapshot)> on_ready);
  /// Hands over this caller's waiting captures now, as far as they have got.
  void flush();

  /// Those in force, for all callers.
  BlackBoxOptions options() const;
  BlackBoxUsage usage() const;

 private:
  friend class Rewind;

  class Shared;
  struct Share;

  /// It expires with the last share, and is empty once the feed is gone.
  std::weak_ptr<const std::optional<Ring>> ring() const;

  std::unique_ptr<Share> share_;
};

}  // namespace afterimage
