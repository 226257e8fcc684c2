#pragma once

#include <cstdint>

namespace afterimage {

/// What the services count, for the metrics. It belongs to the loop's thread.
struct Vitals {
  // As things stand.
  std::uint64_t players = 0;  ///< Being relayed.
  std::uint64_t viewers = 0;  ///< Watching a recording.
  std::uint64_t plugins = 0;
  std::uint64_t ring_bytes = 0;
  std::uint64_t ground_bytes = 0;

  // Since the start.
  std::uint64_t forwarded_packets = 0;
  std::uint64_t unread_packets = 0;
  std::uint64_t captures_saved = 0;
  std::uint64_t captures_failed = 0;
  std::uint64_t captures_limited = 0;     ///< Triggers that came too often.
  std::uint64_t connections_dropped = 0;  ///< For falling behind.
  std::uint64_t logins_refused = 0;
};

}  // namespace afterimage
