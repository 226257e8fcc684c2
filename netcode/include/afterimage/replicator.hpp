#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <afterimage/feed.hpp>
#include <afterimage/model.hpp>
#include <afterimage/result.hpp>

namespace afterimage {

/// A value out of its range is brought into it.
struct ReplicatorOptions {
  double full_rate_range = 100;  ///< An actor this near to the viewer is due in every snapshot,
  double range = 500;            ///< one this near in some, and one further away is not sent.
  int far_interval = 4;          ///< One snapshot in how many that is; from 1.

  /// The most bytes in a snapshot; from 128. Only an actor whose `kind` is too long to fit by
  /// itself takes one past this.
  std::size_t budget = 1200;
  int look_steps = 4096;  ///< Steps in a full turn, 4 to 65,536.
  double max_step = 8;    ///< A longer move in one tick is a teleport; from 0.
};

/// What a replicator has sent, whether or not it arrived.
struct Bandwidth {
  std::uint64_t snapshots = 0;
  std::uint64_t bytes = 0;
  /// How many actors they carried, not counting word that one is gone or has not changed.
  std::uint64_t updates = 0;
  std::uint64_t deferred = 0;            ///< How often an actor was due, and there was no room.
  std::chrono::duration<double> time{};  ///< Of the game, from the first snapshot to the last.
};

/// The server's end of one connection: it tells one `Receiver` where the living actors of its
/// viewer's world are. The game carries the bytes, and may lose, repeat and reorder them.
///
/// Use it on the feed's thread. If it outlives the feed, it has no more snapshots.
class Replicator {
 public:
  /// Reads the feed from the next commit on. The viewer need not be alive, but once it is removed
  /// it sees nobody.
  Replicator(Feed& feed, ActorId viewer, const ReplicatorOptions& options = {});
  Replicator(Replicator&&) noexcept = default;
  Replicator& operator=(Replicator&&) noexcept = default;
  ~Replicator() = default;

  /// From the next commit on, an actor's share of a budget that is too small for all: 1 unless it
  /// is set, and kept within 1/1,000 to 1,000. With 0, this client is not told of them at all.
  void prioritise(ActorId actor, double priority);

  /// The last committed tick, as one packet. Call it after every commit, or less often. The bytes
  /// last until the next call, and there are none if there was no commit since the last.
  [[nodiscard]] std::span<const std::uint8_t> snapshot();

  /// Takes what `Receiver::acknowledgement` gave. Fails, changing nothing, on other bytes.
  Result<> acknowledge(std::span<const std::uint8_t> bytes);

  const Bandwidth& bandwidth() const;

 private:
  class State;
  std::shared_ptr<State> state_;
};

}  // namespace afterimage
