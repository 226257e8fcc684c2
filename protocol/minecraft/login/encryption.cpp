#include "minecraft/login/encryption.hpp"

#include <algorithm>
#include <new>
#include <ranges>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <openssl/rsa.h>
#include <openssl/x509.h>

#include "minecraft/wire.hpp"

namespace afterimage::minecraft {
namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

constexpr std::int32_t packet_id = 1;  // Both ways.
constexpr unsigned key_bits = 1024;    // Proxies refuse the answer to a longer key.

constexpr std::int32_t minecraft_1_8 = 47;
constexpr std::int32_t minecraft_1_19 = 759;
constexpr std::int32_t minecraft_1_19_3 = 761;
constexpr std::int32_t minecraft_1_20_5 = 766;

/// For calls that, with algorithms that every OpenSSL has, fail only for want of memory.
void must(bool succeeded) {
  if (!succeeded) {
    throw std::bad_alloc{};
  }
}

template <std::size_t size>
std::array<std::uint8_t, size> random_bytes() {
  std::array<std::uint8_t, size> bytes{};
  must(RAND_bytes(bytes.data(), size) == 1);
  return bytes;
}

Cipher make_cipher(const SharedSecret& secret, bool encrypting) {
  std::shared_ptr<EVP_CIPHER_CTX> context{EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free};
  must(context && EVP_CipherInit_ex(context.get(), EVP_aes_128_cfb8(), nullptr, secret.data(),
                                    secret.data(), encrypting ? 1 : 0) == 1);
  return [context = std::move(context)](std::span<std::uint8_t> bytes) {
    int size = static_cast<int>(bytes.size());
    must(EVP_CipherUpdate(context.get(), bytes.data(), &size, bytes.data(), size) == 1);
  };
}

void write_array(PacketWriter& out, std::int32_t protocol, ByteView bytes) {
  if (protocol >= minecraft_1_8) {
    out.count(bytes.size());
  } else {
    out.fixed(static_cast<std::uint16_t>(bytes.size()));
  }
  out.raw(bytes);
}

ByteView read_array(PacketReader& in, std::int32_t protocol) {
  return protocol >= minecraft_1_8 ? in.sized() : in.raw(in.fixed<std::uint16_t>());
}

}  // namespace

Cipher encrypter(const SharedSecret& secret) {
  return make_cipher(secret, true);
}

Cipher decrypter(const SharedSecret& secret) {
  return make_cipher(secret, false);
}

std::string join_hash(ByteView bytes) {
  std::array<std::uint8_t, 20> digest{};
  must(EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, EVP_sha1(), nullptr) == 1);

  const bool is_negative = digest.front() >= 0x80;
  if (is_negative) {
    bool carry = true;
    for (std::uint8_t& byte : std::views::reverse(digest)) {
      byte = static_cast<std::uint8_t>(~byte + (carry ? 1 : 0));
      carry = carry && byte == 0;
    }
  }
  std::string digits = fmt::format("{:02x}", fmt::join(digest, ""));
  digits.erase(0, std::min(digits.find_first_not_of('0'), digits.size() - 1));
  return is_negative ? '-' + digits : digits;
}

struct ServerKey::State {
  Owned<EVP_PKEY> key;
  Bytes public_key;
};

Result<ServerKey> ServerKey::generate() {
  Owned<EVP_PKEY> key{EVP_PKEY_Q_keygen(nullptr, nullptr, "RSA", std::size_t{key_bits}),
                      EVP_PKEY_free};
  if (!key) {
    return fail(Errc::unsupported, "OpenSSL will not make the RSA-1024 key that online mode needs");
  }
  Bytes der(static_cast<std::size_t>(std::max(0, i2d_PUBKEY(key.get(), nullptr))));
  std::uint8_t* end = der.data();
  must(!der.empty() && i2d_PUBKEY(key.get(), &end) > 0);
  return ServerKey{std::make_shared<const State>(State{std::move(key), std::move(der)})};
}

ByteView ServerKey::public_key() const {
  return state_->public_key;
}

Bytes ServerKey::decrypt(ByteView bytes) const {
  const Owned<EVP_PKEY_CTX> context{EVP_PKEY_CTX_new(state_->key.get(), nullptr),
                                    EVP_PKEY_CTX_free};
  must(context && EVP_PKEY_decrypt_init(context.get()) == 1 &&
       EVP_PKEY_CTX_set_rsa_padding(context.get(), RSA_PKCS1_PADDING) == 1);
  Bytes plain(key_bits / 8);
  std::size_t size = plain.size();
  if (EVP_PKEY_decrypt(context.get(), plain.data(), &size, bytes.data(), bytes.size()) != 1) {
    ERR_clear_error();
    size = 0;
  }
  plain.resize(size);
  return plain;
}

// The server's id goes into the hash, so with a new one each time no response can be replayed.
Challenge::Challenge(ServerKey key, std::int32_t protocol)
    : key_{std::move(key)},
      protocol_{protocol},
      server_id_{fmt::format("{:02x}", fmt::join(random_bytes<8>(), ""))},
      token_{random_bytes<4>()} {}

Bytes Challenge::request() const {
  PacketWriter out;
  out.start(packet_id);
  out.string(server_id_);
  write_array(out, protocol_, key_.public_key());
  write_array(out, protocol_, token_);
  if (protocol_ >= minecraft_1_20_5) {
    out.boolean(true);  // The client is to tell the session server.
  }
  return out.take();
}

std::optional<Challenge::Outcome> Challenge::read_response(ByteView packet) const {
  PacketReader in{packet};
  in.require(in.varint() == packet_id);
  const Bytes secret = key_.decrypt(read_array(in, protocol_));
  if (minecraft_1_19 <= protocol_ && protocol_ < minecraft_1_19_3 && !in.boolean()) {
    // In place of the token, a salt and a signature by the player's chat key, which we do not use.
    in.skip(8);
    in.sized();
  } else {
    in.require(std::ranges::equal(key_.decrypt(read_array(in, protocol_)), token_));
  }
  if (!in.done() || secret.size() != sizeof(SharedSecret)) {
    return std::nullopt;
  }

  ByteWriter joined;
  joined.raw(as_bytes(server_id_));
  joined.raw(secret);
  joined.raw(key_.public_key());
  Outcome outcome{.secret = {}, .hash = join_hash(joined.view())};
  std::ranges::copy(secret, outcome.secret.begin());
  return outcome;
}

}  // namespace afterimage::minecraft
