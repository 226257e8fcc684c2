#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <afterimage/result.hpp>

#include "viewing/programme.hpp"

namespace afterimage::theatre {

struct Options {
  std::string address;  ///< `HOST:PORT`. Port 0 picks a free one.
  /// Names are not checked, so without this only a loopback address is allowed.
  bool offline_mode = false;
  /// Hears the address, once clients can join at it.
  std::function<void(const std::string& address)> on_listening;
};

/// Serves on this thread until SIGINT or SIGTERM, then sends the viewers away.
[[nodiscard]] Result<> serve(viewing::Programme programme, const Options& options);

}  // namespace afterimage::theatre
