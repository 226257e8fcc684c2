#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>

#include "minecraft/inbound/world_clock.hpp"
#include "minecraft/live/notes.hpp"

namespace afterimage::minecraft::live {

/// What a client knows of its world as a whole: time, weather, border, spawn point and tick rate.
/// `now` counts ticks of 50 ms.
class Level {
 public:
  /// A new world has none of it. The clocks are the server's, and go on.
  void leave_world();

  void see(FromServer& in, std::int64_t now);
  void send(Outlet& outlet, std::int64_t now) const;

  std::size_t memory() const {
    return notes_.memory() + clocks_.size() * sizeof(inbound::WorldClock);
  }

 private:
  struct Resizing {
    double from = 0;
    double to = 0;
    std::int64_t length = 0;  ///< In milliseconds, and from 774 in ticks.
    std::int64_t started = 0;
  };

  void see_time(FromServer& in);
  void see_resizing(FromServer& in, std::int64_t now);
  void send_clocks(Outlet& outlet) const;
  void send_resizing(Outlet& outlet, std::int64_t now) const;

  Notes notes_;
  std::optional<Resizing> resizing_;
  std::map<std::int32_t, inbound::WorldClock> clocks_;
  std::int64_t age_ = 0;
};

}  // namespace afterimage::minecraft::live
