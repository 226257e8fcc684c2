#include "minecraft/login/forwarding.hpp"

#include <algorithm>
#include <array>
#include <new>
#include <utility>
#include <vector>

#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>

namespace afterimage::minecraft {
namespace {

using Signature = std::array<std::uint8_t, 32>;

Signature sign(std::string_view secret, ByteView bytes) {
  Signature out{};
  if (EVP_Q_mac(nullptr, "HMAC", nullptr, "SHA256", nullptr, secret.data(), secret.size(),
                bytes.data(), bytes.size(), out.data(), out.size(), nullptr) == nullptr) {
    throw std::bad_alloc{};
  }
  return out;
}

/// Takes the same time wherever they differ.
bool same_signature(const Signature& ours, ByteView theirs) {
  return theirs.size() == ours.size() &&
         CRYPTO_memcmp(ours.data(), theirs.data(), ours.size()) == 0;
}

}  // namespace

namespace velocity {
namespace {

constexpr std::int32_t question_id = 4;
constexpr std::int32_t answer_id = 2;
constexpr std::string_view channel = "velocity:player_info";
/// Every server takes it. The later ones add only the chat key of a 1.19 to 1.19.2 client.
constexpr std::uint8_t version = 1;

}  // namespace

Bytes question(std::int32_t id) {
  PacketWriter out;
  out.start(question_id);
  out.varint(id);
  out.string(channel);
  out.byte(version);
  return out.take();
}

std::optional<std::int32_t> read_question(ByteView packet) {
  PacketReader in{packet};
  in.require(in.varint() == question_id);
  const std::int32_t id = in.varint();
  return in.require(in.string() == channel) ? std::optional{id} : std::nullopt;
}

Bytes answer(std::int32_t id, const Identity& identity, std::string_view secret) {
  PacketWriter claim;
  claim.varint(version);
  claim.string(identity.address);
  write_profile(claim, identity);

  PacketWriter out;
  out.start(answer_id);
  out.varint(id);
  out.boolean(true);
  out.raw(sign(secret, claim.view()));
  out.raw(claim.view());
  return out.take();
}

Result<Identity> read_answer(ByteView packet, std::int32_t id, std::string_view secret) {
  PacketReader in{packet};
  if (in.varint() != answer_id || in.varint() != id || !in.boolean()) {
    return fail(Errc::invalid, "it did not come through Velocity with modern forwarding");
  }
  const ByteView signature = in.raw(sizeof(Signature));
  if (!same_signature(sign(secret, in.rest()), signature)) {
    return fail(Errc::invalid, "its forwarding was not signed with the secret");
  }

  in.require(in.varint() == version);
  const std::string_view address = in.string();
  Identity identity = read_profile(in);
  identity.address = address;
  if (!in.done()) {
    return fail(Errc::invalid, "its forwarding is malformed");
  }
  return identity;
}

}  // namespace velocity

namespace bungee {
namespace {

constexpr std::string_view token_name = "bungeeguard-token";

bool is_token(const Identity::Property& property) {
  return property.name == token_name;
}

/// Their signatures are compared, so that the time taken says nothing of the token's length.
bool has_token(const Identity::Properties& properties, std::string_view token) {
  return std::ranges::count_if(properties, is_token) == 1 &&
         same_signature(sign(token, as_bytes(token)),
                        sign(token, as_bytes(std::ranges::find_if(properties, is_token)->value)));
}

}  // namespace

std::string_view plain_host(std::string_view host) {
  return host.substr(0, host.find('\0'));
}

std::string forwarding_host(std::string_view host, const Identity& identity,
                            std::string_view token) {
  Identity::Properties properties = identity.properties;
  std::erase_if(properties, is_token);
  if (!token.empty()) {
    properties.push_back({std::string{token_name}, std::string{token}});
  }
  return fmt::format("{1}{0}{2}{0}{3:02x}{0}{4}", '\0', plain_host(host),
                     plain_host(identity.address), fmt::join(identity.uuid.bytes, ""),
                     properties_to_json(properties));
}

Result<Identity> read_host(std::string_view host, std::string_view token) {
  std::vector<std::string> fields;
  boost::split(fields, host, [](char c) { return c == '\0'; });
  if (fields.size() == 3) {
    fields.emplace_back("[]");  // A BungeeCord in offline mode sends no properties.
  }
  const std::optional<Uuid> uuid = fields.size() == 4 ? Uuid::parse(fields[2]) : std::nullopt;
  if (!uuid) {
    return fail(Errc::invalid, "it did not come through a proxy with BungeeCord's forwarding");
  }

  std::optional<Identity::Properties> properties = properties_from_json(fields[3]);
  if (!properties) {
    return fail(Errc::invalid, "its forwarding is malformed");
  }
  if (!token.empty() && !has_token(*properties, token)) {
    return fail(Errc::invalid, "its BungeeGuard token is missing or wrong");
  }
  std::erase_if(*properties, is_token);
  return Identity{.uuid = *uuid, .address = fields[1], .properties = *std::move(properties)};
}

}  // namespace bungee
}  // namespace afterimage::minecraft
