#pragma once

// The rules: two teams run and jump among pillars. The same orders always give the same game, and
// it knows nothing of networks or recording. Lengths are in metres.

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <afterimage/model.hpp>

namespace arena {

using afterimage::Tick;
using afterimage::Vec3;

inline constexpr int tick_rate = 64;
inline constexpr std::chrono::microseconds tick_time{1'000'000 / tick_rate};
inline constexpr std::size_t seats = 16;

inline constexpr int half_width = 24;
inline constexpr int pillar_half_width = 2;
inline constexpr int pillar_height = 4;
inline constexpr std::array<Vec3, 5> pillars{
    {{0, 0, 0}, {-10, 0, -10}, {-10, 0, 10}, {10, 0, -10}, {10, 0, 10}}};

inline constexpr double run_speed = 6;
inline constexpr Vec3 eyes{0, 1.6, 0};
inline constexpr Vec3 chest{0, 1.1, 0};

/// What one player does in one tick.
struct Input {
  std::int16_t yaw = 0;  ///< Hundredths of a degree.
  std::int16_t pitch = 0;
  std::int8_t forward = 0;  ///< -1, 0 or 1.
  std::int8_t sideways = 0;
  std::int16_t jump = 0;
};

struct Fighter {
  Vec3 position;
  Vec3 velocity;
  float yaw = 0;
  float pitch = 0;
  std::int32_t health = 100;
  std::int16_t frags = 0;
  std::int16_t deaths = 0;

  /// One tick's motion. Clients run it too, to predict their own.
  void move(const Input& input);
};

/// A shot that the server has accepted.
struct Hit {
  std::uint8_t shooter = 0;
  std::uint8_t victim = 0;
};

/// All that decides one tick.
struct Orders {
  std::array<Input, seats> inputs{};
  std::vector<Hit> hits;
};

struct Game {
  Game();

  /// Gives the hits that killed. Their victims have already respawned.
  std::vector<Hit> step(const Orders& orders);
  std::uint64_t checksum() const;

  std::array<Fighter, seats> fighters;
};

std::string name_of(std::size_t seat);
inline std::size_t team_of(std::size_t seat) {
  return seat % 2;
}

double length(Vec3 way);
/// Whether a pillar that is `margin` wider on each side stands here, at any height.
bool in_pillar(Vec3 point, double margin);

}  // namespace arena
