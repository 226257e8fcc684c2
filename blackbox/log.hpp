#pragma once

// The ring's log: what changed in each commit, as bytes. `Scribe` writes it and `Rerun` reads it.
// It never leaves memory, so its form may change freely.
//
// Nothing is written of a body that stands still, and there are no keyframes to stall a tick.
// Instead each commit restates a few bodies in turn, so a reader who starts `restating_cycle`
// commits early knows them all.

#include <cstddef>
#include <cstdint>
#include <memory>

#include <afterimage/model.hpp>
#include <afterimage/section.hpp>

#include "motion.hpp"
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
  strolls,  ///< A count, then that many of `Stroll`.
  dashes,   ///< Likewise.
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

inline constexpr int player_look_steps = 4096;
inline constexpr int other_look_steps = 256;

inline int look_steps_of(const Actor& actor) {
  return actor.is_player() ? player_look_steps : other_look_steps;
}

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
