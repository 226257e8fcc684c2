#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include <afterimage/feed.hpp>

#include "bytes.hpp"
#include "minecraft/version.hpp"

namespace afterimage::minecraft {

/// What became of a connection's packets.
struct Tally {
  std::uint64_t packets = 0;
  std::uint64_t unused = 0;  ///< Of kinds that say nothing that a recording keeps.
  /// By kind, those that were short, too long or made no sense. An id that the version does not
  /// have counts as `unknown`.
  std::map<std::string, std::uint64_t> unread;
};

/// Where the connection's player came into the world that they are in.
struct Arrival {
  Anchor anchor;
  /// Differs each time that the client starts a world afresh, as it does on moving to another
  /// server whose world has the same name.
  std::uint64_t visit = 0;
};

/// Writes what one client is sent into a feed, from the start of its login on. The client's own
/// player is an actor only if the packets spawn it, as ReplayMod's do and a server's do not.
///
/// The caller keeps the time and commits the feed, which must outlive the decoder. Use it on the
/// feed's thread.
class Decoder {
 public:
  Decoder(const Version& version, Feed& feed);
  Decoder(Decoder&&) noexcept;
  Decoder& operator=(Decoder&&) noexcept;
  ~Decoder();

  /// Takes a packet's id and body, which may be anything. One that cannot be read is counted and
  /// changes nothing, except that an unknown item component hides only what comes after it.
  void read(ByteView packet);
  /// Writes the rest of this tick to the feed. Call it before each commit.
  void end_tick();

  /// The packets of a bundle are meant for one tick.
  bool in_bundle() const;
  /// Absent until the player is in a world and has a position there.
  std::optional<Arrival> arrival() const;
  const Tally& tally() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace afterimage::minecraft
