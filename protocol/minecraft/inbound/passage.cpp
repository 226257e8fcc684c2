#include "minecraft/inbound/passage.hpp"

#include "minecraft/outbound/greeting.hpp"
#include "minecraft/text.hpp"
#include "minecraft/wire.hpp"

namespace afterimage::minecraft {
namespace {

template <Numbered Kind>
bool is(Kind kind, const Version& version, ByteView packet) {
  return version.named<Kind>(PacketReader{packet}.varint()) == kind;
}

}  // namespace

Passage::Turn Passage::hear_server(ByteView packet) {
  if (server_ == Phase::login) {
    return hear_login(packet);
  }
  if (server_ == Phase::configuration) {
    if (is(clientbound::Configuration::finish_configuration, *version_, packet)) {
      server_ = Phase::play;
    }
    return Turn::none;
  }
  const auto kind = version_->named<clientbound::Play>(PacketReader{packet}.varint());
  if (kind == clientbound::Play::start_configuration) {
    server_ = Phase::configuration;
    return Turn::reconfiguration;
  }
  return kind == clientbound::Play::bundle_delimiter ? Turn::delimiter : Turn::none;
}

Passage::Turn Passage::hear_login(ByteView packet) {
  using clientbound::Login;
  PacketReader in{packet};
  switch (Version::newest().named<Login>(in.varint()).value_or(Login::disconnect)) {
    case Login::login_plugin_request:
      return Turn::question;
    case Login::encryption_begin:
      return Turn::encryption;
    case Login::compress:
      if (const std::int32_t threshold = in.varint(); threshold >= 0) {
        threshold_ = static_cast<std::size_t>(threshold);
      }
      return Turn::compression;
    case Login::success:
      if (version_) {
        player_ = in.uuid();
        server_ = Phase::configuration;
      }
      return Turn::admission;
    default:
      return Turn::none;
  }
}

void Passage::hear_client(ByteView packet) {
  // A client may only answer: one that runs ahead of the server has changed nothing.
  if (client_ == Phase::login) {
    if (server_ != Phase::login && is(serverbound::Login::login_acknowledged, *version_, packet)) {
      client_ = Phase::configuration;
    }
  } else if (client_ == Phase::configuration) {
    if (is(serverbound::Configuration::finish_configuration, *version_, packet)) {
      client_ = Phase::play;
    }
  } else if (is(serverbound::Play::configuration_acknowledged, *version_, packet)) {
    client_ = Phase::configuration;
  }
}

Bytes Passage::farewell(std::string_view reason) const {
  if (server_ == Phase::login) {
    return login_refusal_packet(reason);
  }
  PacketWriter out;
  out.start(server_ == Phase::play ? version_->id(clientbound::Play::kick_disconnect)
                                   : version_->id(clientbound::Configuration::disconnect));
  write_text(out, reason);
  return out.take();
}

}  // namespace afterimage::minecraft
