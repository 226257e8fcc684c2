#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "bytes.hpp"
#include "frame.hpp"

namespace afterimage {

/// A body's last frame and stride, from which writer and reader guess its next alike.
class Motion {
 public:
  /// How a frame differs from the guess, in 24 bits. It serves a body that walks on much as it was.
  enum class Nudge : std::uint32_t {};

  const Frame& frame() const { return frame_; }

  /// Moves on to `next` if it has walked, and a nudge can say how. The black box spends most of its
  /// time here.
  [[gnu::always_inline]] std::optional<Nudge> nudge_to(const Frame& next) {
    const Fields guess = guessed();
    const Fields actual = fields_of(next);
    std::uint64_t packed = 0;
    std::uint64_t excess = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < guess.size(); ++i) {
      const auto biased = static_cast<std::uint64_t>(actual[i] - guess[i] + bias(i));
      packed = packed << nudge_bits[i] | biased;
      excess |= biased >> nudge_bits[i];
    }
    if (excess != 0 || (actual[0] == frame_.position[0] && actual[2] == frame_.position[2])) {
      return std::nullopt;
    }
    move_to(actual);
    return static_cast<Nudge>(packed);
  }

  void follow(Nudge nudge) {
    Fields fields = guessed();
    auto packed = static_cast<std::int64_t>(nudge);
    for (std::size_t i = fields.size(); i-- > 0; packed >>= nudge_bits[i]) {
      fields[i] += (packed & ((1 << nudge_bits[i]) - 1)) - bias(i);
    }
    move_to(fields);
  }

  /// Any change: a byte with a bit for each field that is not as guessed, then the differences.
  void write(const Frame& next, ByteWriter& out) {
    const Fields guess = guessed();
    const Fields actual = fields_of(next);
    unsigned mask = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < guess.size(); ++i) {
      mask |= (actual[i] != guess[i] ? 1U : 0U) << i;
    }
    out.fixed(static_cast<std::uint8_t>(mask));
    for (; mask != 0; mask &= mask - 1) {
      const auto i = static_cast<std::size_t>(std::countr_zero(mask));
      out.zigzag(actual[i] - guess[i]);
    }
    move_to(actual);
  }

  void read(ByteReader& in) {
    Fields fields = guessed();
    for (unsigned mask = in.fixed<std::uint8_t>(); mask != 0; mask &= mask - 1) {
      fields[static_cast<std::size_t>(std::countr_zero(mask))] += in.zigzag();
    }
    move_to(fields);
  }

  /// After a first frame, which says nothing of speed.
  void halt() { stride_ = {}; }

 private:
  /// x, y, z, yaw, pitch, head, state and health.
  using Fields = std::array<std::int64_t, 8>;

  static constexpr std::array<int, 8> nudge_bits{7, 2, 7, 5, 3, 0, 0, 0};
  static constexpr int bias(std::size_t field) { return (1 << nudge_bits[field]) / 2; }

  static Fields fields_of(const Frame& frame) {
    const auto& [x, y, z] = frame.position;
    return {x,           y,          z,           frame.yaw,
            frame.pitch, frame.head, frame.state, std::bit_cast<std::uint32_t>(frame.health)};
  }

  Fields guessed() const {
    Fields fields = fields_of(frame_);
    fields[0] += stride_[0];
    fields[1] += stride_[1];
    fields[2] += stride_[2];
    return fields;
  }

  /// Field by field: a whole frame would be copied by way of the stack, and wait for it.
  void move_to(const Fields& f) {
    auto& [x, y, z] = frame_.position;
    stride_ = {f[0] - std::exchange(x, f[0]), f[1] - std::exchange(y, f[1]),
               f[2] - std::exchange(z, f[2])};
    frame_.yaw = static_cast<std::uint16_t>(f[3]);
    frame_.pitch = static_cast<std::uint16_t>(f[4]);
    frame_.head = static_cast<std::uint16_t>(f[5]);
    frame_.state = static_cast<std::uint16_t>(f[6]);
    frame_.health = std::bit_cast<float>(static_cast<std::uint32_t>(f[7]));
  }

  Frame frame_;
  Millimetres stride_{};
};

}  // namespace afterimage
