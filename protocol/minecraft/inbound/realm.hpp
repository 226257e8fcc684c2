#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include <afterimage/feed.hpp>

#include "minecraft/inbound/sightline.hpp"

namespace afterimage::minecraft {

/// A server's worlds, as pieced together from what its clients are sent. Each client has a
/// `Decoder`, and all of them write one feed, in which an entity that ten see is one actor.
///
/// The feed must outlive it, and it must outlive its decoders. Use it on the feed's thread.
class Realm {
 public:
  /// Hears what a live server's clients do, from inside the decoders' calls and `commit`.
  class Listener {
   public:
    virtual ~Listener() = default;

    virtual std::chrono::steady_clock::time_point now() const = 0;
    /// The server said how many ticks old a world is.
    virtual void timed(std::int64_t age) = 0;

    /// As they arrive, and again before each commit that describes them.
    virtual void met(const Actor& player) = 0;
    virtual void fought(const Uuid& attacker, const Uuid& victim) = 0;
    virtual void died(const Uuid& player) = 0;
    /// `line` has no slash.
    virtual void commanded(const Actor& player, std::string_view line) = 0;
    virtual void left(const Uuid& player) = 0;
  };

  struct State;

  /// For a capture of what one client was sent. Its own player is an actor only if the packets
  /// spawn it, as ReplayMod's do and a server's do not.
  explicit Realm(Feed& feed);
  /// For a live server. Each client's own player is an actor, from what they send.
  Realm(Feed& feed, Listener& listener, bool system_messages);
  Realm(const Realm&) = delete;
  Realm& operator=(const Realm&) = delete;
  ~Realm();

  /// Writes the rest of this tick to the feed, and commits it.
  Result<> commit(Tick tick);

  /// What a `Testimony` about this actor needs.
  std::vector<Statement> statements(const Uuid& subject) const;

 private:
  friend class Decoder;

  std::unique_ptr<State> state_;
};

}  // namespace afterimage::minecraft
