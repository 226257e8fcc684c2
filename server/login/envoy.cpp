#include "login/envoy.hpp"

#include "minecraft/login/forwarding.hpp"

namespace afterimage::login {

using Forwarding = ForwardingSettings::Mode;

std::vector<Bytes> opening_packets(const Settings& settings, const Arrival& arrival) {
  Handshake handshake = arrival.handshake;
  if (handshake.intent == Handshake::Intent::status) {
    return {handshake_packet(handshake)};
  }

  const auto& [mode, secret] = settings.forwarding;
  if (mode == Forwarding::bungeecord || mode == Forwarding::bungeeguard) {
    handshake.host = minecraft::bungee::forwarding_host(
        handshake.host, arrival.identity, mode == Forwarding::bungeeguard ? secret : "");
  }
  // A server takes the name from here, and the client may have claimed it in another case.
  return {handshake_packet(handshake),
          settings.login.mode == LoginSettings::Mode::offline
              ? arrival.login_start
              : restated_login_start(handshake.protocol, arrival.login_start, arrival.identity)};
}

std::optional<Bytes> answer_upstream(const Settings& settings, const Identity& identity,
                                     ByteView packet) {
  const std::optional<std::int32_t> id = minecraft::velocity::read_question(packet);
  if (!id || settings.forwarding.mode != Forwarding::velocity) {
    return std::nullopt;
  }
  return minecraft::velocity::answer(*id, identity, settings.forwarding.secret);
}

}  // namespace afterimage::login
