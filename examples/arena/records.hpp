#pragma once

// The game on a channel: its orders as records, its fighters as keyframes, and back again.

#include <afterimage/channel.hpp>
#include <afterimage/desync.hpp>
#include <afterimage/replay.hpp>

#include "game.hpp"

namespace arena {

inline constexpr auto channel_name = "arena";

void write_orders(afterimage::Channel& channel, const Orders& orders);
void write_keyframe(afterimage::Channel& channel, const Game& game);

/// Runs the game again from the first keyframe, and compares it with each tick's checksum.
afterimage::Result<std::optional<afterimage::Desync>> simulate_again(
    const afterimage::Replay& replay);

/// The game as of `tick`: by playing up to it, or by a seek back from the end.
afterimage::Result<Game> game_at(const afterimage::Replay& replay, Tick tick, bool by_seeking);

}  // namespace arena
