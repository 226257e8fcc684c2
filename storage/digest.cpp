#include "digest.hpp"

#include <new>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>

namespace afterimage {
namespace {

// With algorithms that every OpenSSL has, these calls fail only for want of memory.

template <std::size_t size>
std::array<std::uint8_t, size> digest(const EVP_MD* algorithm, ByteView bytes) {
  std::array<std::uint8_t, size> out{};
  if (EVP_Digest(bytes.data(), bytes.size(), out.data(), nullptr, algorithm, nullptr) != 1) {
    throw std::bad_alloc{};
  }
  return out;
}

}  // namespace

std::array<std::uint8_t, 16> md5(ByteView bytes) {
  return digest<16>(EVP_md5(), bytes);
}

Sha1 sha1(ByteView bytes) {
  return digest<20>(EVP_sha1(), bytes);
}

Sha256 sha256(ByteView bytes) {
  return digest<32>(EVP_sha256(), bytes);
}

Sha256 hmac_sha256(ByteView key, ByteView bytes) {
  Sha256 out{};
  if (EVP_Q_mac(nullptr, "HMAC", nullptr, "SHA256", nullptr, key.data(), key.size(), bytes.data(),
                bytes.size(), out.data(), out.size(), nullptr) == nullptr) {
    throw std::bad_alloc{};
  }
  return out;
}

bool same_digest(ByteView a, ByteView b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

std::string to_hex(ByteView bytes) {
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace afterimage
