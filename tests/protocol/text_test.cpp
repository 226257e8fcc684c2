#include "minecraft/text.hpp"

#include <random>

#include "hex.hpp"
#include "minecraft/unicode.hpp"
#include "testing.hpp"

namespace afterimage::minecraft {
namespace {

using namespace std::string_view_literals;
using testing::hex;

Bytes written(std::string_view text, std::string_view colour = {}) {
  PacketWriter out;
  write_text(out, text, colour);
  return out.take();
}

Bytes component_of(const std::string& string) {
  return hex("0a 08 0004 'text'" + string + "00");
}

std::string said(const Bytes& bytes) {
  PacketReader in{bytes};
  const Nbt component = Nbt::read(in);
  REQUIRE(in.done());
  return plain_text(component);
}

TEST_CASE("text is written with its colour") {
  CHECK(written("hi", "red") == hex("0a 08 0004 'text' 0002 'hi' 08 0005 'color' 0003 'red' 00"));
}

TEST_CASE("NUL and emoji travel as Java's modified UTF-8") {
  const Bytes bytes = component_of("000d c0 80 c3 a9 e2 82 ac ed a0 bd ed b8 80");
  CHECK(written("\0é€😀"sv) == bytes);
  CHECK(said(bytes) == "\0é€😀"sv);
}

TEST_CASE("what is not UTF-8 is written as the replacement character") {
  CHECK(written("\xff") == component_of("0003 efbfbd"));
  CHECK(written("\xed\xa0\xbd") == component_of("0003 efbfbd"));
  CHECK(written("\xc0\xaf") == component_of("0006 efbfbd efbfbd"));
  CHECK(written("\xe2\x82!") == component_of("0007 efbfbd efbfbd '!'"));
}

TEST_CASE("half a surrogate pair is read as the replacement character") {
  CHECK(said(hex("08 0007 ed a0 bd '!' ed b8 80")) == "\uFFFD!\uFFFD");
}

TEST_CASE("long text is cut between characters, at what NBT can hold") {
  const auto string_size = [](const Bytes& bytes) { return bytes.size() - 11; };
  CHECK(string_size(written(std::string(70'000, 'a'))) == 65'535);
  CHECK(string_size(written(std::string(65'529, 'a') + "😀")) == 65'535);
  CHECK(string_size(written(std::string(65'530, 'a') + "😀")) == 65'530);
}

TEST_CASE("a section sign in written text cannot start a formatting code") {
  CHECK(written("§§kAnn§") == component_of("0004 'kAnn'"));
  CHECK(written("\xc2§\xa7k") == component_of("0007 efbfbd efbfbd 'k'"));
}

TEST_CASE("any bytes are written as a component that reads back as valid text") {
  std::seed_seq seed{7};
  std::mt19937 random{seed};
  constexpr auto awkward = "\0a\x80\xa0\xa7\xbd\xc0\xc2\xe2\xed\xf0\xf4\x9f\xff"sv;
  for (int round = 0; round < 2000; ++round) {
    std::string text(random() % 12, ' ');
    for (char& byte : text) {
      byte = awkward[random() % awkward.size()];
    }
    std::string expected = valid_utf8(text);
    for (std::size_t at = 0; (at = expected.find("§")) != std::string::npos;) {
      expected.erase(at, 2);
    }
    REQUIRE(said(written(text)) == expected);
  }
}

TEST_CASE("plain text joins a component's parts and drops its formatting codes") {
  CHECK(said(hex("08 0006 c2a7 'cAnn'")) == "Ann");
  CHECK(said(hex("09 08 00000002 0001 'a' 0001 'b'")) == "ab");
  CHECK(said(hex("0a 09 0005 'extra' 0a 00000002"
                 "  08 0000 0001 'b' 00"
                 "  08 0004 'text' 0001 'c' 08 0005 'color' 0003 'red' 00"
                 "08 0004 'text' 0001 'a' 00")) == "abc");
}

TEST_CASE("a link whose command could not be typed is only text") {
  const auto link = [](std::string_view command) {
    PacketWriter out;
    write_link(out, 775, "a", {}, command);
    return out.take();
  };
  CHECK(link("/" + std::string(255, 'x')) != written("a"));
  CHECK(link("/" + std::string(256, 'x')) == written("a"));
  for (const char* command : {"/§c", "/a\n/op b"}) {
    CHECK(link(command) == written("a"));
  }
}

TEST_CASE("a translation reads as its key and arguments") {
  CHECK(said(hex("0a 08 0009 'translate' 0003 'key' 00")) == "key");
  CHECK(said(hex("0a 08 0009 'translate' 0003 'key' 09 0004 'with' 0a 00000002"
                 "  08 0004 'text' 0003 'Ann' 00"
                 "  03 0000 00000007 00"
                 "00")) == "key(Ann, 7)");
}

TEST_CASE("plain text stops between characters, at what a mark can hold") {
  const std::string most(max_plain_text - 1, 'a');
  CHECK(said(written(most + "bc")) == most + "b");
  CHECK(said(written(most + "é")) == most);
}

}  // namespace
}  // namespace afterimage::minecraft
