#pragma once

// What a catalog is asked, and what it answers. All are plain data, safe on any thread.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <afterimage/model.hpp>
#include <afterimage/replay.hpp>

namespace afterimage {

/// What a catalog knows of a recording without opening it.
struct Entry {
  struct Player {
    Uuid uuid;
    std::string name;

    friend bool operator==(const Player&, const Player&) = default;
  };

  std::string id;
  std::string server;
  std::string label;
  std::string kind;  ///< `recording`, if its header names none.
  UtcTime started;   ///< If its header does not say, it is taken to have ended as it was stored.
  std::int64_t ticks = 0;
  int tick_rate = 20;
  std::vector<Player> players;
  std::uint64_t size = 0;  ///< Of the self-contained file, in bytes.
  std::string digest;
  bool captured = false;
  bool interrupted = false;
  bool pinned = false;  ///< Never pruned or removed.
  bool shared = false;  ///< For anyone to watch.

  friend bool operator==(const Entry&, const Entry&) = default;
};

/// An entry is found if it meets every condition that is given. "Any case" is that of A to Z.
struct Search {
  /// The blocks from one corner to the other. A scene covers the smallest such box that holds its
  /// ground and everywhere that its actors went.
  struct Box {
    BlockPos from;
    BlockPos to = from;
  };

  std::optional<std::string> id;
  std::optional<std::string> player;  ///< Any participant: a name in any case, or a UUID.
  std::optional<UtcTime> since;       ///< It ended at or after this.
  std::optional<UtcTime> until;       ///< It started at or before this.
  std::optional<std::string> world;   ///< One scene is in this world,
  std::optional<Box> place;           ///< and covers some of this box.
  std::optional<std::string> kind;
  std::optional<std::string> label;  ///< Any part of it, in any case.
  std::optional<std::string> server;
  /// Only what this player may watch: all that is shared, and what they are in unless it is a
  /// capture.
  std::optional<Uuid> seen_by;
  /// With `seen_by`: also the captures whose header has their UUID as its attribute `subject`.
  bool own_captures = false;

  std::size_t limit = 100;  ///< The most entries to give.
};

/// A recording out of a catalog, ready to play.
struct Fetched {
  Entry entry;
  Replay replay;
  std::vector<std::string> warnings;  ///< Of holes in its ground, and of a signature not ours.
};

/// A recording out of a catalog, ready to send.
struct Exported {
  std::vector<std::uint8_t> bytes;    ///< A self-contained `.aimg` file, with the same digest.
  std::vector<std::string> warnings;  ///< Of holes in its ground.
};

/// What to keep, besides all that is pinned. A limit that is absent is no limit.
struct Retention {
  std::optional<std::chrono::seconds> max_age;  ///< Since a recording ended.
  std::optional<std::uint64_t> max_bytes;       ///< Of recordings and sections. The oldest go.
};

/// What a prune removed.
struct Pruned {
  std::uint64_t recordings = 0;
  std::uint64_t sections = 0;
  std::uint64_t bytes = 0;
};

}  // namespace afterimage
