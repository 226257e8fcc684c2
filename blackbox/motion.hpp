#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>

#include "bytes.hpp"
#include "frame.hpp"
#include "nudge.hpp"

namespace afterimage {

/// A body's last frame and stride, from which writer and reader guess its next alike.
class Motion {
 public:
  const Frame& frame() const { return frame_; }

  /// Moves on to the place and look of `next` if it has walked, and `nudge` can say how. The black
  /// box spends most of its time here.
  template <class Nudge>
  [[gnu::always_inline]] bool nudge_to(const Frame& next, std::uint32_t who, Nudge& nudge) {
    const Fields guess = guessed();
    const Fields actual = fields_of(next);
    const auto miss = [&](std::size_t field) { return actual[field] - guess[field]; };
    if (!nudge.pack(who, {miss(0), miss(1), miss(2), miss(3), miss(4), miss(5)}) ||
        (actual[0] == frame_.position[0] && actual[2] == frame_.position[2])) {
      return false;
    }
    step_to(actual);
    return true;
  }

  void follow(const Misses& misses) {
    Fields fields = guessed();
    std::ranges::transform(misses, fields, fields.begin(), std::plus{});
    step_to(fields);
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
  void step_to(const Fields& f) {
    const auto step = [&](std::size_t axis) {
      stride_[axis] =
          static_cast<std::int32_t>(f[axis] - std::exchange(frame_.position[axis], f[axis]));
    };
    step(0);
    step(1);
    step(2);
    frame_.yaw = static_cast<std::uint16_t>(f[3]);
    frame_.pitch = static_cast<std::uint16_t>(f[4]);
    frame_.head = static_cast<std::uint16_t>(f[5]);
  }

  void move_to(const Fields& f) {
    step_to(f);
    frame_.state = static_cast<std::uint16_t>(f[6]);
    frame_.health = std::bit_cast<float>(static_cast<std::uint32_t>(f[7]));
  }

  Frame frame_;
  std::array<std::int32_t, 3> stride_{};  // A longer one wraps, and is only a bad guess.
};

}  // namespace afterimage
