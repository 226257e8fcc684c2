#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include <afterimage/model.hpp>
#include <afterimage/result.hpp>

namespace afterimage {

/// A value out of its range is brought into it.
struct ReceiverOptions {
  std::chrono::milliseconds delay{100};              ///< Behind the snapshots; up to 5 s.
  std::chrono::milliseconds max_extrapolation{200};  ///< Past an actor's last update; up to 5 s.
  /// How much faster or slower its time may run, to keep the delay; 0 to 1. If it is out by more
  /// than `resync`, it jumps.
  double slew = 0.05;
  std::chrono::milliseconds resync{500};
  /// The most that the server's feed ever has at once, in range or not. It bounds the memory.
  std::size_t max_actors = 20'000;
};

/// One of the server's actors, as a client should draw it.
struct Replica {
  ActorId id;  ///< In the server's feed.
  std::string_view kind;
  Sample sample;
  bool teleported = false;    ///< It has arrived or leapt since the last `advance`.
  bool extrapolated = false;  ///< Its position is a guess, for want of a later update.
};

/// The client's end of one connection: it buffers the snapshots of one `Replicator`, and shows them
/// a little late, so that there is something to interpolate towards. One thread uses it.
class Receiver {
 public:
  /// `tick_rate` is the server's, and is kept within 1 to 1,000.
  explicit Receiver(int tick_rate, const ReceiverOptions& options = {});
  Receiver(Receiver&&) noexcept;
  Receiver& operator=(Receiver&&) noexcept;
  ~Receiver();

  /// Takes a packet. One that is repeated, or too late to matter, is ignored. Any bytes are safe:
  /// it fails, changing nothing, on what is not a snapshot or is past `max_actors`.
  Result<> receive(std::span<const std::uint8_t> snapshot);

  /// For `Replicator::acknowledge`: send it with whatever else goes to the server. The bytes last
  /// until the next `receive`, and there are none before the first.
  std::span<const std::uint8_t> acknowledgement() const;

  /// Moves on by `elapsed`, and gives everyone who is to be drawn, in order of slot. They last
  /// until the next `advance` or `receive`.
  std::span<const Replica> advance(std::chrono::nanoseconds elapsed);

  /// The server's tick that `advance` last showed, with its fraction: the time to rewind a shot to.
  /// Absent until it has had a snapshot to show.
  std::optional<double> time() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace afterimage
