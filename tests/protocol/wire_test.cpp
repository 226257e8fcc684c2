#include "minecraft/wire.hpp"

#include <cmath>
#include <limits>

#include "hex.hpp"
#include "testing.hpp"

namespace afterimage::minecraft {
namespace {

using testing::hex;

TEST_CASE("a VarInt takes one to five bytes, and five when negative") {
  const auto [value, digits] = GENERATE(table<std::int32_t, std::string>({
      {0, "00"},
      {127, "7f"},
      {128, "80 01"},
      {25'565, "dd c7 01"},
      {2'097'151, "ff ff 7f"},
      {std::numeric_limits<std::int32_t>::max(), "ff ff ff ff 07"},
      {-1, "ff ff ff ff 0f"},
      {std::numeric_limits<std::int32_t>::min(), "80 80 80 80 08"},
  }));
  PacketWriter out;
  out.varint(value);
  CHECK(testing::copy_of(out.view()) == hex(digits));

  PacketReader in{out.view()};
  CHECK(in.varint() == value);
  CHECK(in.done());
}

TEST_CASE("a negative VarLong takes ten bytes") {
  PacketWriter out;
  out.varlong(-2'147'483'648);
  CHECK(testing::copy_of(out.view()) == hex("80 80 80 80 f8 ff ff ff ff 01"));
  CHECK(PacketReader{out.view()}.varlong() == -2'147'483'648);
}

TEST_CASE("a VarInt that is cut or too long faults the reader for good") {
  const Bytes bytes = hex(GENERATE("", "80", "80 80 80 80 80 01 05"));
  PacketReader in{bytes};
  CHECK(in.varint() == 0);
  CHECK(in.byte() == 0);
  CHECK_FALSE(in.ok());
}

TEST_CASE("a count is never negative, nor more than the bytes that follow") {
  const Bytes bytes = hex(GENERATE("ff ff ff ff 0f 00", "03 00 00"));
  PacketReader in{bytes};
  CHECK(in.count() == 0);
  CHECK_FALSE(in.ok());
}

TEST_CASE("a position is packed as x, z, y, each with its sign") {
  const BlockPos at{18'357'644, 831, -20'882'616};
  PacketWriter out;
  out.position(at);
  CHECK(testing::copy_of(out.view()) == hex("46 07 63 2c 15 b4 83 3f"));
  CHECK(PacketReader{out.view()}.position() == at);

  const BlockPos corner{-33'554'432, -2048, 33'554'431};
  out.clear();
  out.position(corner);
  CHECK(PacketReader{out.view()}.position() == corner);
}

TEST_CASE("an angle is the nearest 256th of a turn, however many turns it has") {
  CHECK(PacketWriter::angle_steps(90) == 64);
  CHECK(PacketWriter::angle_steps(-90) == 192);
  CHECK(PacketWriter::angle_steps(1) == 1);
  CHECK(PacketWriter::angle_steps(359.9F) == 0);
  CHECK(PacketWriter::angle_steps(36'000 + 45) == 32);
  CHECK(PacketWriter::angle_steps(std::nanf("")) == 0);
  CHECK(PacketReader{hex("c0")}.angle() == -90);
}

TEST_CASE("a packet is its id and its fields in big-endian order") {
  const Uuid uuid = *Uuid::parse("00112233-4455-6677-8899-aabbccddeeff");
  PacketWriter out;
  out.boolean(false);
  out.start(0x2a);
  out.uuid(uuid);
  out.vec3({1, -2, 0.5});
  out.boolean(true);
  CHECK(testing::copy_of(out.view()) ==
        hex("2a 00112233445566778899aabbccddeeff"
            "3ff0000000000000 c000000000000000 3fe0000000000000 01"));

  PacketReader in{out.view()};
  CHECK(in.varint() == 0x2a);
  CHECK(in.uuid() == uuid);
  CHECK(in.vec3() == Vec3{1, -2, 0.5});
  CHECK_FALSE(in.done());
  CHECK(in.boolean());
  CHECK(in.done());
}

TEST_CASE("a written string is valid UTF-8, cut between characters at its limit") {
  const auto written = [](std::string_view text, std::size_t most) {
    PacketWriter out;
    out.string(text, most);
    return out.take();
  };
  CHECK(written("abcd", 4) == hex("04 'abcd'"));
  CHECK(written("abcde", 4) == hex("04 'abcd'"));
  CHECK(written("ab😀", 4) == hex("06 'ab' f0 9f 98 80"));
  CHECK(written("abc😀", 4) == hex("03 'abc'"));
  CHECK(written("a\xff", 4) == hex("04 'a' ef bf bd"));
}

TEST_CASE("a read string is limited in UTF-16 units, not bytes") {
  const Bytes bytes = hex("06 c3 a9 f0 9f 98 80");
  CHECK(PacketReader{bytes}.string(3) == "é😀");

  PacketReader in{bytes};
  CHECK(in.string(2).empty());
  CHECK_FALSE(in.ok());
}

}  // namespace
}  // namespace afterimage::minecraft
