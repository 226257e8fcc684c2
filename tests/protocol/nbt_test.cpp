#include "minecraft/nbt.hpp"

#include "hex.hpp"
#include "testing.hpp"

namespace afterimage::minecraft {
namespace {

using testing::hex;

bool is_skipped_whole(ByteView bytes) {
  PacketReader in{bytes};
  skip_nbt(in);
  return in.done();
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) {
    all += text;
  }
  return all;
}

Bytes every_type() {
  return hex(
      "0a"
      "01 0001 'b' ff   02 0001 's' ff fe   04 0001 'l' 0000000100000000"
      "05 0001 'f' 3f800000   06 0001 'd' 3ff0000000000000"
      "07 0002 'ba' 00000002 01 02   0b 0002 'ia' 00000001 00000007"
      "0c 0002 'la' 00000001 0000000000000007"
      "09 0004 'list' 08 00000002 0001 'x' 0001 'y'"
      "0a 0005 'inner' 03 0006 'height' 00000180 00"
      "03 0005 'min_y' ffffffc0"
      "00");
}

TEST_CASE("a compound's fields are found past tags of every type") {
  const Bytes bytes = every_type();
  PacketReader in{bytes};
  const Nbt root = Nbt::read(in);
  REQUIRE(in.done());

  CHECK(root["min_y"].integer() == -64);
  CHECK(root["b"].integer() == -1);
  CHECK(root["s"].integer() == -2);
  CHECK(root["l"].integer() == std::int64_t{1} << 32);
  CHECK(root["inner"]["height"].integer() == 384);
  CHECK(root["list"].elements(9).at(1).string() == "y");
  CHECK(root["list"].elements(1).size() == 1);
}

TEST_CASE("asking a tag for what it is not gives nothing") {
  const Bytes bytes = every_type();
  PacketReader in{bytes};
  const Nbt root = Nbt::read(in);

  CHECK_FALSE(root["height"]);
  CHECK_FALSE(root["min_y"]["anything"]);
  CHECK_FALSE(root["min_y"].string());
  CHECK_FALSE(root["f"].integer());
  CHECK(root.elements(9).empty());
}

TEST_CASE("NBT that is cut anywhere faults the reader") {
  const Bytes bytes = every_type();
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    PacketReader in{ByteView{bytes}.first(size)};
    CHECK_FALSE(Nbt::read(in));
    CHECK_FALSE(in.ok());
  }
}

TEST_CASE("a lone end tag is no value, and no fault") {
  CHECK(is_skipped_whole(hex("00")));
}

TEST_CASE("NBT with an unknown type or an impossible length is refused") {
  CHECK_FALSE(is_skipped_whole(hex("0d")));
  CHECK_FALSE(is_skipped_whole(hex("07 ffffffff 00")));
  CHECK_FALSE(is_skipped_whole(hex("0c 20000000 00")));
  CHECK_FALSE(is_skipped_whole(hex("09 0a 7fffffff 00")));
  CHECK_FALSE(is_skipped_whole(hex("0a 09 0000 00 00000001 00")));
}

TEST_CASE("NBT may nest 512 deep and no more") {
  const auto compounds = [](int depth) {
    return hex("0a" + repeated("0a 0000", depth - 1) + repeated("00", depth));
  };
  const auto lists = [](int depth) {
    return hex("09" + repeated("09 00000001", depth - 1) + "00 00000000");
  };
  CHECK(is_skipped_whole(compounds(512)));
  CHECK(is_skipped_whole(lists(512)));
  for (const int depth : {513, 100'000}) {
    CHECK_FALSE(is_skipped_whole(compounds(depth)));
    CHECK_FALSE(is_skipped_whole(lists(depth)));
  }
}

TEST_CASE("a written compound closes at the end of its scope") {
  PacketWriter out;
  {
    NbtCompound root{out};
    root.compound("in").boolean("on", true).real("half", 0.5);
    root.integer("n", -2).string("s", "hi");
  }
  CHECK(out.take() == hex("0a 0a 0002 'in' 01 0002 'on' 01 06 0004 'half' 3fe0000000000000 00"
                          "03 0001 'n' fffffffe 08 0001 's' 0002 'hi' 00"));
}

}  // namespace
}  // namespace afterimage::minecraft
