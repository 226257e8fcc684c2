#pragma once

#include <string>

#include <afterimage/replay.hpp>

namespace afterimage {

/// The same recording, from `server` if its header names none.
Replay with_server(const Replay& replay, const std::string& server);

}  // namespace afterimage
