#include "minecraft/outbound/greeting.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace afterimage::minecraft {
namespace {

/// Both packets that carry JSON have the id zero.
Bytes json_packet(const nlohmann::json& json) {
  PacketWriter out;
  out.start(0);
  out.string(json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  return out.take();
}

}  // namespace

Bytes status_packet(const ServerStatus& status) {
  // A client shows the name, in red, only if the protocol is not its own.
  const Version* version = Version::find(status.client_protocol);
  const std::string name = fmt::format("Afterimage {} to {}", Version::oldest().releases().front(),
                                       Version::newest().release());
  return json_packet({
      {"version",
       {{"name", name}, {"protocol", (version ? *version : Version::newest()).protocol()}}},
      {"players", {{"online", status.online}, {"max", status.most}}},
      {"description", {{"text", status.description}}},
  });
}

Bytes login_refusal_packet(std::string_view reason) {
  return json_packet({{"text", reason}});
}

void send_compression(Outlet& outlet, std::int32_t threshold) {
  outlet.send(clientbound::Login::compress, [&](PacketWriter& out) { out.varint(threshold); });
}

void send_login_success(Outlet& outlet, const Identity& identity) {
  outlet.send(clientbound::Login::success, [&](PacketWriter& out) {
    write_profile(out, identity);
    if (!outlet.since(768)) {
      out.boolean(false);  // The client need not leave at an error in handling a packet.
    }
  });
}

void send_configuration_start(Outlet& outlet) {
  outlet.send(clientbound::Configuration::custom_payload, [](PacketWriter& out) {
    out.string("minecraft:brand");
    out.string("Afterimage");
  });
  outlet.send(clientbound::Configuration::feature_flags, [](PacketWriter& out) {
    out.count(1);
    out.string("minecraft:vanilla");
  });
}

}  // namespace afterimage::minecraft
