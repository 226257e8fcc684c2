#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include <afterimage/feed.hpp>

#include "bytes.hpp"
#include "minecraft/inbound/realm.hpp"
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

/// Writes what one client is sent into a realm, from the start of its login on. Destroying it is
/// the client's leaving.
class Decoder {
 public:
  Decoder(const Version& version, Realm& realm);
  Decoder(Decoder&&) noexcept;
  Decoder& operator=(Decoder&&) noexcept;
  ~Decoder();

  /// Takes a packet's id and body, which may be anything, and says whether it could be read. If not
  /// it is counted and changes nothing, except that an unknown item component hides only what comes
  /// after it.
  bool read(ByteView packet);
  /// The same for a packet of the play phase that a live client sends.
  bool read_reply(ByteView packet);

  /// No more packets will come, but the client stays: destroying this is then not their leaving.
  void lose_contact();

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
