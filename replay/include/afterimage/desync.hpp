#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include <afterimage/model.hpp>
#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>
#include <afterimage/sink.hpp>

namespace afterimage {

/// A game, to be run again from a channel's records. Those last only for the call.
struct Simulation {
  /// Takes the state of a keyframe. Needed if the channel has any. If it has none, leave this
  /// empty, and start the game as it was before the first tick.
  std::function<void(std::span<const ChannelRecord> keyframe)> restore;
  /// Runs one tick, with those of its records that were not cancelled. Every tick is run, even one
  /// that the feed skipped.
  std::function<void(Tick tick, std::span<const ChannelRecord> records)> step;
  std::function<std::uint64_t()> checksum;
};

struct Desync {
  Tick tick;                   ///< The first whose checksum differs.
  std::optional<Tick> agreed;  ///< The last that was the same, or restored. The fault is after it.
  std::uint64_t recorded = 0;
  std::uint64_t simulated = 0;
};

/// Runs `simulation` through a recording, and compares it with each checksum of `channel`. Absent
/// if all agree. Fails if there was none to compare, or the replay is damaged. Any thread may call.
[[nodiscard]] Result<std::optional<Desync>> find_desync(const Replay& replay,
                                                        std::string_view channel,
                                                        const Simulation& simulation);

}  // namespace afterimage
