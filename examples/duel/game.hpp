#pragma once

// A scripted fight, standing in for your game server. It knows nothing of recording: it has
// fighters and blocks, and each tick it says what happened.

#include <array>
#include <cstddef>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include <afterimage/model.hpp>

namespace game {

using afterimage::BlockChange;
using afterimage::BlockPos;
using afterimage::Vec3;

struct Fighter {
  std::string name;
  std::string uuid;
  std::string weapon;
  std::string armour;  ///< `iron` or `diamond`.
  Vec3 position;
  Vec3 velocity;
  float yaw = 0;
  float pitch = 0;
  float health = 20;
  bool on_ground = true;
  bool sprinting = false;
  bool sneaking = false;
};

struct Hit {
  std::size_t attacker;
  std::size_t victim;
  bool critical;
};

struct Said {
  std::size_t speaker;
  std::string text;
};

struct Placed {
  std::size_t builder;
  BlockChange change;
};

struct Exploded {
  Vec3 at;
  std::vector<BlockChange> changes;
};

struct Died {
  std::size_t victim;
  std::size_t killer;
};

using Event = std::variant<Hit, Said, Placed, Exploded, Died>;

class Match {
 public:
  static constexpr BlockPos centre{0, 64, 0};
  static constexpr int radius = 12;

  Match();

  const std::array<Fighter, 2>& fighters() const { return fighters_; }
  std::string block_at(BlockPos at) const;

  bool over() const { return ticks_since_death_ > 60; }
  std::vector<Event> tick();

 private:
  void act(std::size_t index);
  void strike(std::size_t attacker);
  void move(Fighter& fighter) const;
  void run_script();
  BlockChange set_block(BlockPos at, const std::string& block);

  std::array<Fighter, 2> fighters_;
  std::map<BlockPos, std::string> changed_;
  std::vector<Event> events_;
  int tick_ = 0;
  int ticks_since_death_ = 0;
};

}  // namespace game
