#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <span>

#include <afterimage/receiver.hpp>
#include <afterimage/result.hpp>

#include "game.hpp"
#include "network.hpp"

namespace arena {

/// A bot. It predicts its own motion, and knows of the others only what its receiver shows. Half of
/// its shots are aimed true, and the rest are cheats.
class Client {
 public:
  Client(std::size_t seat, Connection& connection, Dice& dice);

  afterimage::Result<> tick(Tick now);

 private:
  using View = std::span<const afterimage::Replica>;

  void obey(Tick tick, const Fighter& correction);
  void steer(View view);
  std::optional<Shot> shoot(View view);
  std::optional<Shot> aim(View view, Intent intent) const;
  const afterimage::Replica* nearest_enemy(View view, bool behind_a_wall) const;

  std::size_t seat_;
  Connection* connection_;
  Dice* dice_;
  afterimage::Receiver receiver_{tick_rate};

  Fighter self_;
  Input input_;
  std::deque<Command> commands_;  // The last second's, to be run again after a correction.
  Tick corrected_;
  int reload_ = tick_rate;
  std::optional<Shot> last_true_shot_;
};

}  // namespace arena
