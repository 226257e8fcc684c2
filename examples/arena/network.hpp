#pragma once

// A pretend network, and what the game sends over it. Afterimage has no transport of its own.

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <utility>
#include <vector>

#include "game.hpp"

namespace arena {

using Bytes = std::vector<std::uint8_t>;

inline constexpr int loss_percent = 5;
inline constexpr std::chrono::milliseconds jitter{20};

/// The standard's distributions differ between libraries, and its engines do not.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_{seed} {}

  int below(int bound) { return static_cast<int>(engine_() % static_cast<unsigned>(bound)); }

 private:
  std::mt19937 engine_;
};

/// One direction. It loses some packets, and its jitter reorders others.
template <class Packet>
class Link {
 public:
  Link(std::chrono::milliseconds latency, Dice& dice) : latency_{latency}, dice_{&dice} {}

  void send(Tick now, Packet packet) {
    if (dice_->below(100) >= loss_percent) {
      const auto delay = latency_ + jitter * dice_->below(101) / 100;
      flying_.emplace(tick_time * now.count + delay, std::move(packet));
    }
  }

  std::optional<Packet> receive(Tick now) {
    if (flying_.empty() || flying_.begin()->first > tick_time * now.count) {
      return std::nullopt;
    }
    return std::move(flying_.extract(flying_.begin()).mapped());
  }

 private:
  std::chrono::milliseconds latency_;
  Dice* dice_;
  std::multimap<std::chrono::microseconds, Packet> flying_;
};

enum class Intent : std::uint8_t { aimed_true, through_a_wall, false_origin, too_far_back };
inline constexpr std::size_t intents = 4;

struct Shot {
  double seen = 0;  ///< The tick that the client was drawing.
  Vec3 origin;
  Vec3 direction;

  // Only for the report: the verdict owes nothing to these.
  Intent intent{};
  afterimage::ActorId target;
  Vec3 target_seen_at;
};

struct Command {
  Tick tick;  ///< At which the server is to run it.
  Input input;
  std::optional<Shot> shot;
  Vec3 predicted;  ///< Where the client thinks that it ends up,
  int deaths = 0;  ///< and in which of its lives.
};

struct Upload {
  Bytes acknowledgement;
  std::vector<Command> commands;  ///< The last few, since any packet may be lost.
};

struct Download {
  Tick tick;
  Bytes snapshot;
  std::optional<Fighter> correction;
};

struct Connection {
  Connection(std::chrono::milliseconds round_trip, Dice& dice)
      : lag{round_trip}, up{round_trip / 2, dice}, down{round_trip / 2, dice} {}

  std::chrono::milliseconds lag;
  Link<Upload> up;
  Link<Download> down;
  std::uint64_t acknowledgement_bytes = 0;  ///< Sent so far, for the report.
};

}  // namespace arena
