#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "minecraft/outbound/outlet.hpp"

namespace afterimage::minecraft {

/// A boss bar of our own on one client, and the line of text above its hotbar.
class Bars {
 public:
  struct Boss {
    std::string title;
    float progress = 0;   ///< 0 to 1.
    bool halted = false;  ///< It is yellow, not green.
  };

  /// `outlet` must outlive it. `seed` makes a UUID that none of a server's own bars will have.
  Bars(Outlet& outlet, std::uint64_t seed);

  /// The caption fades unless it is shown again within two seconds.
  void show(Boss boss, std::string_view caption);
  /// Call it before the client is reconfigured, when it forgets its bars.
  void hide();

 private:
  enum class Change { add, remove, progress, title, style };

  void send(Change change) const;
  void send_caption(std::string_view caption) const;

  Outlet* outlet_;
  Uuid id_;
  std::optional<Boss> shown_;
};

}  // namespace afterimage::minecraft
