#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "minecraft/live/mirror.hpp"
#include "minecraft/live/overlay.hpp"
#include "minecraft/outbound/playhouse.hpp"

namespace afterimage::minecraft::live {

/// Stands between a client and a live server. It gives the client screens that the server knows
/// nothing of, and keeps from each side the packets that would give that away.
///
/// `from_server` and `from_client` say whether a packet goes on. What is delivered during one of
/// those calls must go out ahead of that packet.
class Booth {
 public:
  /// Told of things before the client is.
  class Listener {
   public:
    virtual ~Listener() = default;

    virtual void logged_in() = 0;
    /// End any playback, and `strike`. Then send the client nothing until it is logged in again.
    virtual void logging_out() = 0;
    /// What is on show cannot go on. End the playback, and `strike`.
    virtual void disturbed(std::string_view why) = 0;
    /// In any world, the same one included.
    virtual void respawning() = 0;

    // Each says whether it has dealt with it, so that it goes no further.
    /// Takes the fields of `declare_commands`.
    virtual bool on_command_tree(ByteView tree) = 0;
    /// An unsigned command, without its slash.
    virtual bool on_command(std::string_view line) = 0;
    /// What has been typed so far, with its slash.
    virtual bool on_completion(std::int32_t request, std::string_view typed) = 0;
  };

  struct Wiring {
    Outlet::Deliver to_client;
    Outlet::Deliver to_server;
    Zlib& zlib;
    ChunkPool& pool;
    Listener& listener;
  };

  /// `seed` makes the bodies' UUIDs.
  Booth(const Version& version, Uuid player, std::uint64_t seed, Wiring wiring);
  Booth(const Booth&) = delete;
  Booth& operator=(const Booth&) = delete;
  ~Booth() = default;

  /// A packet of the configuration state, all of which go on.
  void configuring(ByteView from_server);
  [[nodiscard]] bool from_server(ByteView packet);
  [[nodiscard]] bool from_client(ByteView packet);
  /// Every 50 ms, after the playback has drawn. It sends no more than `most_chunks`.
  void end_tick(std::size_t most_chunks);

  Outlet& outlet() { return client_; }
  const Mirror& mirror() const { return mirror_; }
  /// For a player who is in their own world, while the mirror is whole.
  Phantoms& phantoms() { return overlay_.phantoms(); }

  // Each clears away what was drawn before, so no playback may be drawing. The mirror must be
  // whole.
  Overlay& in_place();
  /// Null for as long as the player is dead, in mid-air or between worlds.
  Playhouse* on_stage();
  /// Null unless they are on it.
  Playhouse* stage() { return stage_ ? &*stage_ : nullptr; }
  /// Gives the player their own world back.
  void strike();

 private:
  bool away() const { return stage_.has_value(); }
  void deliver(ByteView packet) const;
  void foresee(FromServer in);
  std::optional<std::string_view> harm_in(FromServer in) const;
  void stand_in(const FromServer& in);
  void mind_body();
  bool passes(FromClient in);
  bool touches_overlay(FromClient in);
  bool is_false(BlockPos at, std::int32_t face) const;
  void acknowledge(std::int32_t sequence);

  Listener* listener_;
  Uuid player_;
  std::uint64_t seed_;
  Outlet::Deliver to_client_;
  Outlet client_;
  Outlet server_;
  RegistryIds ids_;
  Mirror mirror_;
  Overlay overlay_;
  std::optional<Playhouse> stage_;

  enum class Bundle { none, forwarded, withheld };
  Bundle bundle_ = Bundle::none;  // The server's.
  bool returning_ = false;        // What the client sends is still of the stage.
  bool has_been_away_ = false;
  bool server_awaits_loading_ = false;
  /// How long the body may wait for its chunk. Absent if it came to the stage standing on an
  /// entity.
  std::optional<int> ticks_to_find_ground_;
  float chunks_a_tick_ = 9;  // What the client last asked for, and at first what a server assumes.
};

}  // namespace afterimage::minecraft::live
