#include <string>

#include <openssl/evp.h>
#include <openssl/x509.h>

#include "minecraft/login/encryption.hpp"
#include "minecraft/login/forwarding.hpp"
#include "minecraft/login/handshake.hpp"
#include "protocol/hex.hpp"
#include "testing.hpp"

namespace afterimage::minecraft {
namespace {

using namespace std::string_literals;
using testing::fails_with;
using testing::hex;
using testing::must;

Identity ann() {
  return {*Uuid::parse("000102030405460788090a0b0c0d0e0f"),
          "Ann",
          "203.0.113.7",
          {{"textures", "skin", "signed"}, {"bare", "\"value\""}}};
}

/// What a client makes of a challenge.
struct Responder {
  explicit Responder(const Challenge& challenge) : request{challenge.request()} {
    PacketReader in{request};
    in.varint();
    in.string();
    public_key = in.sized();
    token = in.sized();
  }

  Bytes encrypt(ByteView plain) const {
    const std::uint8_t* der = public_key.data();
    EVP_PKEY* key = d2i_PUBKEY(nullptr, &der, std::ssize(public_key));
    EVP_PKEY_CTX* context = EVP_PKEY_CTX_new(key, nullptr);
    Bytes out(128);
    std::size_t size = out.size();
    CHECK(EVP_PKEY_encrypt_init(context) == 1);
    CHECK(EVP_PKEY_encrypt(context, out.data(), &size, plain.data(), plain.size()) == 1);
    EVP_PKEY_CTX_free(context);
    EVP_PKEY_free(key);
    return out;
  }

  Bytes respond(ByteView secret, ByteView with_token) const {
    PacketWriter out;
    out.start(1);
    out.sized(encrypt(secret));
    out.sized(encrypt(with_token));
    return out.take();
  }

  Bytes request;
  ByteView public_key;
  ByteView token;
};

TEST_CASE("a join's hash is signed, and has no leading zero") {
  CHECK(join_hash(as_bytes("Notch")) == "4ed1f46bbe04bc756bcb17c0c7ce3e4632f06a48");
  CHECK(join_hash(as_bytes("jeb_")) == "-7c9d5b0044c130109a5d7b5fb5c317c02b4e28c1");
  CHECK(join_hash(as_bytes("simon")) == "88e16a1019277b15d58faf0541e11910eb756f6");
}

TEST_CASE("a response needs its own challenge's token, and a secret of the right size") {
  const ServerKey key = must(ServerKey::generate());
  const Challenge challenge{key, 775};
  const Responder client{challenge};
  const SharedSecret secret{1, 2, 3};

  const Bytes response = client.respond(secret, client.token);
  CHECK(challenge.read_response(response).value().secret == secret);
  CHECK_FALSE(Challenge{key, 775}.read_response(response));
  CHECK_FALSE(challenge.read_response(client.respond(Bytes(15), client.token)));
  CHECK_FALSE(challenge.read_response(client.respond(secret, {})));
  CHECK_FALSE(challenge.read_response(ByteView{response}.first(response.size() - 1)));
  CHECK_FALSE(challenge.read_response(hex("01 00 00")));
}

TEST_CASE("a 1.19 response, which may have no token, cannot be replayed for the same join") {
  const ServerKey key = must(ServerKey::generate());
  const Challenge challenge{key, 760};
  PacketWriter out;
  out.start(1);
  out.sized(Responder{challenge}.encrypt(SharedSecret{7}));
  out.raw(hex("00 0000000000000001 03 'sig'"));

  CHECK(challenge.read_response(out.view()).value().hash !=
        Challenge{key, 760}.read_response(out.view()).value().hash);
  CHECK_FALSE(Challenge{key, 761}.read_response(out.view()));
}

TEST_CASE("no byte of Velocity's answer can be changed, added or left out") {
  const Bytes answer = velocity::answer(5, ann(), "secret");
  CHECK(must(velocity::read_answer(answer, 5, "secret")) == ann());
  CHECK(fails_with(velocity::read_answer(answer, 5, "other"), "not signed"));

  for (std::size_t i = 0; i < answer.size(); ++i) {
    Bytes changed = answer;
    changed[i] ^= 1;
    CHECK_FALSE(velocity::read_answer(changed, 5, "secret"));
    CHECK_FALSE(velocity::read_answer(ByteView{answer}.first(i), 5, "secret"));
  }
  Bytes longer = answer;
  longer.push_back(0);
  CHECK_FALSE(velocity::read_answer(longer, 5, "secret"));
}

TEST_CASE("only Velocity's own question is taken for it") {
  CHECK(velocity::question(9) == hex("04 09 14 'velocity:player_info' 01"));
  CHECK(velocity::read_question(hex("04 09 14 'velocity:player_info'")) == 9);
  CHECK_FALSE(velocity::read_question(hex("04 09 09 'fml:login'")));
  CHECK_FALSE(velocity::read_question(hex("00 09 14 'velocity:player_info'")));
}

TEST_CASE("BungeeCord's host may lack properties, and nothing else") {
  const std::string start = "mc.test\0"s + "203.0.113.7\0"s + "000102030405460788090a0b0c0d0e0f";
  CHECK(must(bungee::read_host(start)).uuid == ann().uuid);
  CHECK(must(bungee::read_host(bungee::forwarding_host("mc.test\0FML\0"s, ann(), "t"), "t"))
            .properties == ann().properties);

  for (const std::string& properties :
       {""s, "{}"s, "[1]"s, R"([{"name": "a"}])"s, R"([{"name": 1, "value": 2}])"s,
        std::string(15'000, '[') + std::string(15'000, ']'), "[]\0[]"s}) {
    CHECK_FALSE(bungee::read_host((start + '\0').append(properties)));
  }
  CHECK_FALSE(bungee::read_host("mc.test\0FML\0"s));
}

TEST_CASE("a login start of an unknown version keeps all but its name") {
  CHECK(read_login_start(47, hex("00 03 'ann'")) == "ann");
  CHECK_FALSE(read_login_start(775, hex("00 03 'ann'")));
  CHECK(restated_login_start(760, hex("00 03 'ann' 00 01 ff"), ann()) ==
        hex("00 03 'Ann' 00 01 ff"));
}

}  // namespace
}  // namespace afterimage::minecraft
