#include "minecraft/login/handshake.hpp"

#include "minecraft/version.hpp"
#include "minecraft/wire.hpp"

namespace afterimage::minecraft {
namespace {

constexpr std::int32_t handshake_id = 0;
constexpr std::int32_t login_start_id = 0;

}  // namespace

std::optional<Handshake> read_handshake(ByteView packet) {
  PacketReader in{packet};
  in.require(in.varint() == handshake_id);
  Handshake handshake{in.varint(), std::string{in.string()}, in.fixed<std::uint16_t>()};
  const std::int32_t intent = in.varint();
  if (!in.done() || intent < 1 || intent > 3) {
    return std::nullopt;
  }
  handshake.intent = static_cast<Handshake::Intent>(intent);
  return handshake;
}

Bytes handshake_packet(const Handshake& handshake) {
  PacketWriter out;
  out.start(handshake_id);
  out.varint(handshake.protocol);
  out.string(handshake.host);
  out.fixed(handshake.port);
  out.varint(static_cast<std::int32_t>(handshake.intent));
  return out.take();
}

std::optional<std::string> read_login_start(std::int32_t protocol, ByteView packet) {
  PacketReader in{packet};
  in.require(in.varint() == login_start_id);
  const std::string_view name = in.string();
  in.skip(Version::find(protocol) ? sizeof(Uuid) : in.rest().size());
  return in.done() ? std::optional{std::string{name}} : std::nullopt;
}

Bytes restated_login_start(std::int32_t protocol, ByteView packet, const Identity& identity) {
  PacketReader in{packet};
  PacketWriter out;
  out.start(in.varint());
  in.string();
  out.string(identity.name);
  out.raw(Version::find(protocol) ? identity.uuid.bytes : in.rest());
  return out.take();
}

}  // namespace afterimage::minecraft
