#pragma once

// Guesses a frame from those before it, so that only the error of the guess is stored. All of it
// is in integers, and is part of the file format: see docs/format.md.

#include <array>
#include <cstdint>
#include <span>

#include "frame.hpp"

namespace afterimage {

enum class Predictor : std::uint8_t {
  constant,  ///< Never changes, so nothing is stored after the first frame.
  hold,      ///< Stays where it was: for what moves in fits, as a mob does on the wire.
  linear,    ///< Keeps its speed: for smooth motion in any game.
  physics,   ///< Walks, jumps and falls as a Minecraft body does. Not for angles.
};

// Each takes a run's frames up to and including the one to be guessed, of which there must be two
// or more. Of that last frame they read only the state and, for the walk, its yaw and height.

std::int64_t predict_angle(Predictor predictor, std::span<const Frame> frames,
                           std::uint16_t Frame::* angle);
std::int64_t predict_height(Predictor predictor, std::span<const Frame> frames);
/// Gives x and z.
std::array<std::int64_t, 2> predict_walk(Predictor predictor, std::span<const Frame> frames,
                                         int look_steps);

}  // namespace afterimage
