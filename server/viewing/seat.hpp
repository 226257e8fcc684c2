#pragma once

#include <functional>
#include <memory>

#include "login/arrival.hpp"
#include "minecraft/inbound/passage.hpp"
#include "minecraft/outbound/outlet.hpp"
#include "venue.hpp"

namespace afterimage::viewing {

/// What lets a player on a live server watch: it adds `/replay`, draws on their screen, and stands
/// between them and the server for as long as they are on a stage.
///
/// It is shown every packet after login, in order and unframed, and says whether each goes on
/// unchanged. The packets of one of the server's bundles come with no other call between them.
class Seat {
 public:
  /// What it delivers during a call goes out ahead of the packet that it is being shown.
  struct Lines {
    minecraft::Outlet::Deliver to_client;
    minecraft::Outlet::Deliver to_server;
    /// Whether the client is so far behind that ground should wait.
    std::function<bool()> client_is_behind;
  };

  /// `identity` has the UUID that the server gave the player. `verified` is the gate's, for access.
  static std::unique_ptr<Seat> make(Venue& venue, const minecraft::Version& version,
                                    const login::Identity& identity, Uuid verified, Lines lines);
  virtual ~Seat() = default;

  [[nodiscard]] virtual bool from_server(minecraft::Phase phase, ByteView packet) = 0;
  [[nodiscard]] virtual bool from_client(minecraft::Phase phase, ByteView packet) = 0;

  /// Every 50 ms, after the programme's tick.
  virtual void tick() = 0;
  /// Ends any playback, and puts the player back in their world.
  virtual void stop_watching() = 0;
};

}  // namespace afterimage::viewing
