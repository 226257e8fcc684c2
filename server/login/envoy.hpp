#pragma once

// Speaking for a player to the upstream server, with the forwarding that the settings name.

#include <optional>
#include <vector>

#include "login/arrival.hpp"
#include "settings.hpp"

namespace afterimage::login {

/// The packets that open the upstream connection: a handshake and, for a login, its start.
std::vector<Bytes> opening_packets(const Settings& settings, const Arrival& arrival);

/// `packet` is one that the upstream server sent during login. If it asks who the player is, this
/// is the packet to answer with, and the client is not to see the question.
std::optional<Bytes> answer_upstream(const Settings& settings, const Identity& identity,
                                     ByteView packet);

}  // namespace afterimage::login
