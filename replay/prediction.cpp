#include "prediction.hpp"

#include <algorithm>
#include <cstdlib>

namespace afterimage {
namespace {

// Minecraft's motion, in millimetres a tick and thousandths.
constexpr std::int64_t gravity = 80;
constexpr std::int64_t air_drag = 980;
constexpr std::int64_t jump_speed = 420;
constexpr std::int64_t sprint_jump_boost = 200;
constexpr std::int64_t ground_friction = 546;
constexpr std::int64_t air_friction = 910;

constexpr std::int64_t unit = 4096;  // The scale of sines, and the steps in a turn for them.

/// Rounds to the nearest, and halves away from zero. `divisor` is positive.
constexpr std::int64_t divide(std::int64_t value, std::int64_t divisor) {
  return (value + (value < 0 ? -divisor : divisor) / 2) / divisor;
}

/// Bhaskara's approximation, good to 0.002, which any reader can work out in integers.
constexpr auto sines = [] {
  constexpr std::int64_t half = unit / 2;
  std::array<std::int16_t, unit> table{};
  for (std::int64_t angle = 0; angle < unit; ++angle) {
    const std::int64_t arch = angle % half * (half - angle % half);
    const std::int64_t size = divide(4 * arch * unit, 5 * half * half / 4 - arch);
    table[static_cast<std::size_t>(angle)] = static_cast<std::int16_t>(angle < half ? size : -size);
  }
  return table;
}();

constexpr std::int64_t sine(std::int64_t angle) {
  return sines[static_cast<std::size_t>(angle & (unit - 1))];
}

struct Flat {
  std::int64_t x = 0;
  std::int64_t z = 0;

  Flat operator+(Flat other) const { return {x + other.x, z + other.z}; }
  Flat operator-(Flat other) const { return {x - other.x, z - other.z}; }

  Flat scaled(std::int64_t by, std::int64_t over) const {
    return {divide(x * by, over), divide(z * by, over)};
  }

  Flat turned(std::int64_t angle) const {
    const std::int64_t sin = sine(angle);
    const std::int64_t cos = sine(angle + unit / 4);
    return {divide(x * cos - z * sin, unit), divide(x * sin + z * cos, unit)};
  }
};

/// A run, counted back from the frame being guessed. Before its start, it stands still.
class Past {
 public:
  explicit Past(std::span<const Frame> frames) : frames_{frames} {}

  const Frame& operator[](std::size_t ago) const {
    return frames_[frames_.size() - 1 - std::min(ago, frames_.size() - 1)];
  }

  std::int64_t height(std::size_t ago) const { return (*this)[ago].position[1]; }
  std::int64_t rise(std::size_t ago) const { return height(ago) - height(ago + 1); }
  Flat place(std::size_t ago) const { return {(*this)[ago].position[0], (*this)[ago].position[2]}; }
  Flat stride(std::size_t ago) const { return place(ago) - place(ago + 1); }

 private:
  std::span<const Frame> frames_;
};

std::int64_t fall(const Past& past) {
  if (past[1].on_ground()) {
    return past[0].on_ground() ? 0 : jump_speed;
  }
  if (past[0].on_ground()) {
    return -((past.height(1) % 1000 + 1000) % 1000);  // It lands on top of a whole block.
  }
  return divide((past.rise(1) - gravity) * air_drag, 1000);
}

/// A stride is what friction left of the last one, a boost if it began a sprinting jump, and the
/// push of the keys. The guess is that the same keys are still held, wherever the body now faces.
Flat stride(const Past& past, int look_steps) {
  const auto facing = [&](std::size_t ago) { return past[ago].yaw * unit / look_steps; };
  const auto unpushed = [&](std::size_t ago) {
    const bool jumped = past[ago].sprinting() && past[ago + 1].on_ground() &&
                        std::abs(past.rise(ago) - jump_speed) <= 1;
    const Flat boost = jumped ? Flat{0, sprint_jump_boost}.turned(facing(ago)) : Flat{};
    const std::int64_t friction = past[ago + 2].on_ground() ? ground_friction : air_friction;
    return past.stride(ago + 1).scaled(friction, 1000) + boost;
  };
  const auto strength = [&](std::size_t ago) -> std::int64_t {
    return std::int64_t{past[ago + 1].on_ground() ? 10 : 2} * (past[ago].sprinting() ? 13 : 10);
  };

  const Flat push = past.stride(1) - unpushed(1);
  if (std::abs(push.x) + std::abs(push.z) > 2 * strength(1)) {
    return unpushed(0);  // No key does that. It was a hit or a wall, and will not happen again.
  }
  return unpushed(0) + push.scaled(strength(0), strength(1)).turned(facing(0) - facing(1));
}

}  // namespace

std::int64_t predict_angle(Predictor predictor, std::span<const Frame> frames,
                           std::uint16_t Frame::* angle) {
  const Past past{frames};
  const std::int64_t last = past[1].*angle;
  return predictor == Predictor::linear ? 2 * last - past[2].*angle : last;
}

std::int64_t predict_height(Predictor predictor, std::span<const Frame> frames) {
  const Past past{frames};
  if (predictor == Predictor::physics) {
    return past.height(1) + fall(past);
  }
  return past.height(1) + (predictor == Predictor::linear ? past.rise(1) : 0);
}

std::array<std::int64_t, 2> predict_walk(Predictor predictor, std::span<const Frame> frames,
                                         int look_steps) {
  const Past past{frames};
  Flat guess = past.place(1);
  if (predictor == Predictor::physics) {
    guess = guess + stride(past, look_steps);
  } else if (predictor == Predictor::linear) {
    guess = guess + past.stride(1);
  }
  return {guess.x, guess.z};
}

}  // namespace afterimage
