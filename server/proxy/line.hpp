#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

#include "minecraft/frames.hpp"
#include "net/loop.hpp"

namespace afterimage::proxy {

/// One of a relay's two connections.
struct Line {
  Line(net::Socket connected, minecraft::Zlib& zlib, std::size_t most)
      : socket{std::move(connected)}, inbox{zlib, most}, outbox{zlib} {}

  void start_compression(std::size_t threshold) {
    inbox.start_compression();
    outbox.start_compression(threshold);
  }

  void flush() {
    if (lagging || outbox.size() > 0) {
      socket.send(outbox.view());
      lagging = socket.backlog() > 0;
    }
    outbox.clear();
  }

  /// Counts bytes that have come in. False once there have been too many.
  bool spend(std::size_t bytes) { return (received += bytes) <= allowance; }

  std::size_t backlog() const { return (lagging ? socket.backlog() : 0) + outbox.size(); }

  net::Socket socket;
  minecraft::FrameReader inbox;
  minecraft::FrameWriter outbox;
  /// Whether the last flush left a backlog. Most leave none, and then no tick need ask the socket.
  bool lagging = false;
  std::uint64_t received = 0;
  std::uint64_t allowance = std::numeric_limits<std::uint64_t>::max();
};

}  // namespace afterimage::proxy
