#pragma once

// What goes between a replicator and its receiver. docs/netcode.md has the layout.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <afterimage/model.hpp>

#include "bytes.hpp"
#include "frame.hpp"

namespace afterimage::netcode {

/// An actor's baseline is among the last so many sightings that were sent of it.
inline constexpr std::size_t baseline_reach = 64;

/// What is said of an actor only until it has a baseline.
struct Identity {
  ActorId id;
  std::string kind;
  int look_steps = 0;
};

/// One slot of the feed, as one snapshot has it.
struct Sighting {
  Tick tick;
  std::shared_ptr<const Identity> who;  ///< Null if nobody is there.
  Frame frame;
  bool still = false;  ///< It was the same at the commit before, and may not be mentioned again.
  Tick leapt;          ///< When it last arrived or teleported.
  Tick held;           ///< The last tick that `frame` is known to be true of. Later ones raise it.
};

/// A sighting on its way out, and the acknowledged one that it is coded against, if any.
struct Outgoing {
  std::uint32_t slot = 0;
  const Sighting* sighting = nullptr;
  const Sighting* baseline = nullptr;
};

/// A sighting that has come in, and what it says of its baseline.
struct Incoming {
  struct Rest {
    Tick baseline;
    Tick held;
  };

  std::uint32_t slot = 0;
  Sighting sighting;
  std::optional<Rest> rest;
};

struct SnapshotHead {
  Tick tick;
  Tick baseline;  ///< Of each update that names no other.
  std::size_t updates = 0;
};

void write_head(ByteWriter& out, const SnapshotHead& head);
SnapshotHead read_head(ByteReader& in);

/// `next_slot` is one more than that of the update before, or 0. No update is longer than with 0.
void write_update(ByteWriter& out, const SnapshotHead& head, std::uint32_t next_slot,
                  const Outgoing& update);

/// Null if the receiver has no such sighting.
using FindBaseline = std::function<const Sighting*(std::uint32_t slot, Tick tick)>;

Incoming read_update(ByteReader& in, const SnapshotHead& head, std::uint64_t next_slot,
                     const FindBaseline& find);

/// Which snapshots have arrived, of the newest and those just before it.
struct Acknowledgement {
  static constexpr std::int64_t reach = 32;

  Tick newest;
  std::uint32_t earlier = 0;  ///< The lowest bit is for the tick before.

  bool has(Tick tick) const;
  void add(Tick tick);
};

void write_acknowledgement(ByteWriter& out, const Acknowledgement& acknowledgement);
Acknowledgement read_acknowledgement(ByteReader& in);

}  // namespace afterimage::netcode
