#include "minecraft/frames.hpp"

#include <algorithm>
#include <functional>
#include <random>
#include <vector>

#include "hex.hpp"
#include "testing.hpp"

namespace afterimage::minecraft {
namespace {

using testing::copy_of;
using testing::fails_with;
using testing::hex;
using testing::must;
using Packets = std::vector<Bytes>;

Bytes noise(std::size_t size) {
  std::seed_seq seed{size};
  std::mt19937 random{seed};
  Bytes bytes(size);
  std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(random()); });
  return bytes;
}

Packets drain(FrameReader& reader) {
  Packets packets;
  while (const auto packet = must(reader.next())) {
    packets.push_back(copy_of(*packet));
  }
  return packets;
}

TEST_CASE("a frame is a length and a packet, with a zero between once compression is on") {
  Zlib zlib;
  FrameWriter writer{zlib};
  must(writer.write(hex("03 04")));
  writer.start_compression(4);
  must(writer.write(hex("01 02 03")));
  CHECK(copy_of(writer.view()) == hex("02 03 04   04 00 01 02 03"));

  writer.clear();
  must(writer.write(hex("01 02 03 04")));
  CHECK(copy_of(writer.view().subspan(1, 2)) == hex("04 78"));
}

TEST_CASE("a large packet that is written again is not mistaken for another with its CRC") {
  const Bytes first = noise(20'000);
  // Adding the polynomial leaves the CRC as it was.
  Bytes twin = first;
  std::ranges::transform(hex("41 06 71 db 01"), twin, twin.begin(), std::bit_xor<std::uint8_t>{});
  const Packets sent{first, first, twin, twin, first};

  Zlib zlib;
  FrameWriter writer{zlib};
  writer.start_compression(256);
  for (const Bytes& packet : sent) {
    must(writer.write(packet));
  }
  FrameReader reader{zlib};
  reader.start_compression();
  reader.append(writer.view());
  CHECK(drain(reader) == sent);
}

TEST_CASE("a packet that zlib itself deflated is read") {
  Zlib zlib;
  FrameReader reader{zlib};
  reader.start_compression();
  reader.append(hex("0e 05 78 9c cb 48 cd c9 c9 07 00 06 2c 02 15"));
  CHECK(drain(reader) == Packets{hex("'hello'")});
}

TEST_CASE("packets come out whole wherever the stream is split, as compression starts") {
  const Packets sent{noise(200), hex("03"), noise(63), Bytes(20'000, 7), noise(300), hex("00")};
  Zlib zlib;
  FrameWriter writer{zlib};
  for (const Bytes& packet : sent) {
    must(writer.write(packet));
    if (packet == sent[1]) {
      writer.start_compression(64);
    }
  }

  const ByteView stream = writer.view();
  const auto read = [&](const std::vector<ByteView>& pieces) {
    FrameReader reader{zlib};
    Packets received;
    for (const ByteView piece : pieces) {
      reader.append(piece);
      while (const auto packet = must(reader.next())) {
        if (received.emplace_back(copy_of(*packet)) == sent[1]) {
          reader.start_compression();
        }
      }
    }
    return received;
  };

  std::vector<ByteView> single_bytes;
  for (std::size_t at = 0; at < stream.size(); ++at) {
    REQUIRE(read({stream.first(at), stream.subspan(at)}) == sent);
    single_bytes.push_back(stream.subspan(at, 1));
  }
  CHECK(read(single_bytes) == sent);
}

TEST_CASE("a frame may have 2,097,151 bytes and no more") {
  Zlib zlib;
  FrameWriter writer{zlib};
  CHECK(fails_with(writer.write(Bytes(2'097'152, 1)), "2097151"));
  CHECK(writer.size() == 0);
  must(writer.write(Bytes(2'097'151, 1)));

  FrameReader reader{zlib};
  reader.append(writer.view());
  CHECK(must(reader.next())->size() == 2'097'151);
  reader.append(hex("80 80 80"));
  CHECK(fails_with(reader.next(), "2097151"));
}

TEST_CASE("a packet may inflate to 8 MiB and no more") {
  Zlib zlib;
  FrameWriter writer{zlib};
  writer.start_compression(256);
  CHECK(fails_with(writer.write(Bytes(8'388'609, 1)), "8388608"));
  CHECK(fails_with(writer.write(noise(max_frame_size)), "2097151"));
  must(writer.write(Bytes(8'388'608, 1)));

  FrameReader reader{zlib};
  reader.start_compression();
  reader.append(writer.view());
  CHECK(must(reader.next())->size() == 8'388'608);
  reader.append(hex("05 81 80 80 04 78"));
  CHECK(fails_with(reader.next(), "8388608"));
}

TEST_CASE("a reader's own limit refuses a frame by its length alone") {
  Zlib zlib;
  FrameReader reader{zlib, 3};
  reader.append(hex("03 01 02 03   04"));
  CHECK(must(reader.next()));
  CHECK(fails_with(reader.next(), "limit of 3"));
}

TEST_CASE("a reader's own limit holds for inflated packets too") {
  Zlib zlib;
  FrameWriter writer{zlib};
  writer.start_compression(0);
  must(writer.write(Bytes(1000, 1)));
  must(writer.write(Bytes(1001, 1)));

  FrameReader reader{zlib, 1000};
  reader.start_compression();
  reader.append(writer.view());
  CHECK(must(reader.next()));
  CHECK(fails_with(reader.next(), "limit of 1000"));
}

TEST_CASE("a malformed compressed frame ends the stream") {
  const auto [digits, cause] = GENERATE(table<std::string, std::string>({
      {"00", "no packet"},
      {"01 00", "no packet"},
      {"01 80", "no packet"},
      {"0e 04 78 9c cb 48 cd c9 c9 07 00 06 2c 02 15", "inflate"},     // Longer than it says.
      {"0e 06 78 9c cb 48 cd c9 c9 07 00 06 2c 02 15", "inflate"},     // Shorter.
      {"0e 05 78 9c cb 48 cd c9 c9 07 00 06 2c 02 16", "inflate"},     // A wrong checksum.
      {"0f 05 78 9c cb 48 cd c9 c9 07 00 06 2c 02 15 00", "inflate"},  // A byte after the end.
  }));
  Zlib zlib;
  FrameReader reader{zlib};
  reader.start_compression();
  reader.append(hex(digits + "02 00 01"));
  CHECK(fails_with(reader.next(), cause));
  CHECK(fails_with(reader.next(), cause));
}

}  // namespace
}  // namespace afterimage::minecraft
