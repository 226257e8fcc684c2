#pragma once

// The ring's log: what changed in each commit, as bytes. `Scribe` writes it and `Rerun` reads it.
// It never leaves memory, so its form may change freely.
//
// Nothing is written of a body that stands still, and there are no keyframes to stall a tick.
// Instead each commit restates a few bodies in turn, so a reader who starts `restating_cycle`
// commits early knows them all.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>

#include <afterimage/model.hpp>
#include <afterimage/section.hpp>

#include "bytes.hpp"
#include "frame.hpp"
#include "strip.hpp"

namespace afterimage {

inline constexpr std::size_t restating_cycle = 128;

/// A record starts with a varint, which is one of these.
enum class Record : std::uint8_t {
  body,         ///< Slot, generation, world, standing, motion from zero. Takes the next actor.
  gone,         ///< Slot.
  track,        ///< Slot, name, value.
  world_track,  ///< World, name, value.
  mark,
  block,
  section,  ///< World, place, and whether it takes the next retired section.
  channel,  ///< Role, name, whether it is keyed, type, bytes.
  motion,   ///< From here up, it is this plus the zigzag of the slot less the last motion's.
};

enum class Standing : std::uint8_t { absent, alive, dead, spectating, hidden, hidden_but_alive };

constexpr bool is_concealed(Standing standing) {
  return standing >= Standing::spectating;
}

constexpr bool is_placed(Standing standing) {
  return standing == Standing::alive || standing == Standing::dead;
}

/// One who is hidden from captures still fights, so rewinding needs their motion.
constexpr bool has_motion(Standing standing) {
  return is_placed(standing) || standing == Standing::hidden_but_alive;
}

inline int look_steps_of(const Actor& actor) {
  return actor.is_player() ? 4096 : 256;
}

/// A body's last frame and stride, from which writer and reader guess its next alike. A change is a
/// byte with a bit for each field that is not as guessed, then the differences.
class Motion {
 public:
  const Frame& frame() const { return frame_; }

  void write(const Frame& next, ByteWriter& out) {
    const Fields guess = guessed();
    const Fields actual = fields_of(next);
    unsigned mask = 0;
    for (std::size_t i = 0; i < guess.size(); ++i) {
      mask |= (actual[i] != guess[i] ? 1U : 0U) << i;
    }
    out.fixed(static_cast<std::uint8_t>(mask));
    for (; mask != 0; mask &= mask - 1) {
      const auto i = static_cast<std::size_t>(std::countr_zero(mask));
      out.zigzag(actual[i] - guess[i]);
    }
    move_to(next);
  }

  void read(ByteReader& in) {
    Fields f = guessed();
    for (unsigned mask = in.fixed<std::uint8_t>(); mask != 0; mask &= mask - 1) {
      f[static_cast<std::size_t>(std::countr_zero(mask))] += in.zigzag();
    }
    const auto narrow = [](std::int64_t field) { return static_cast<std::uint16_t>(field); };
    move_to({{f[0], f[1], f[2]},
             narrow(f[3]),
             narrow(f[4]),
             narrow(f[5]),
             narrow(f[6]),
             std::bit_cast<float>(static_cast<std::uint32_t>(f[7]))});
  }

  /// After a first frame, which says nothing of speed.
  void halt() { stride_ = {}; }

 private:
  using Fields = std::array<std::int64_t, 8>;

  static Fields fields_of(const Frame& frame) {
    const auto [x, y, z] = frame.position;
    return {x,           y,          z,           frame.yaw,
            frame.pitch, frame.head, frame.state, std::bit_cast<std::uint32_t>(frame.health)};
  }

  Fields guessed() const {
    Fields fields = fields_of(frame_);
    for (std::size_t axis = 0; axis < stride_.size(); ++axis) {
      fields[axis] += stride_[axis];
    }
    return fields;
  }

  void move_to(const Frame& next) {
    for (std::size_t axis = 0; axis < stride_.size(); ++axis) {
      stride_[axis] = next.position[axis] - frame_.position[axis];
    }
    frame_ = next;
  }

  Frame frame_;
  Millimetres stride_{};
};

/// Where one commit starts in each of the log's rows.
struct Commit {
  Tick tick;
  std::size_t bytes = 0;
  std::size_t actors = 0;
  std::size_t retired = 0;
  std::size_t described = 0;  ///< The memory of all the descriptions that came before it.
};

/// A section that the feed unloaded or replaced.
struct Retired {
  SectionPtr section;
  std::size_t memory = 0;
};

/// The rows of a log, as `Strip`s to write or `Stretch`es to read.
template <template <class, std::size_t> class Row>
struct LogRows {
  Row<Commit, 64> commits;
  Row<std::uint8_t, 16'384> bytes;
  Row<std::shared_ptr<const Actor>, 256> actors;
  Row<Retired, 16> retired;  ///< May start later than the commits do, having its own limit.
};

}  // namespace afterimage
