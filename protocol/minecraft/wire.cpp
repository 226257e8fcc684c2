#include "minecraft/wire.hpp"

#include <algorithm>
#include <cmath>

#include "minecraft/unicode.hpp"

namespace afterimage::minecraft {

void PacketWriter::string(std::string_view text, std::size_t most) {
  // Nearly every string is short ASCII, which needs no copy.
  const auto is_ascii = [](std::uint8_t byte) { return byte < 0x80; };
  if (text.size() <= most && std::ranges::all_of(as_bytes(text), is_ascii)) {
    ByteWriter::text(text);
  } else {
    ByteWriter::text(valid_utf8(text, most));
  }
}

void PacketWriter::vec3(Vec3 value) {
  fixed(value.x);
  fixed(value.y);
  fixed(value.z);
}

void PacketWriter::position(BlockPos at) {
  const auto low_bits = [](std::int64_t value, int bits) {
    return static_cast<std::uint64_t>(value) & ((std::uint64_t{1} << bits) - 1);
  };
  fixed(low_bits(at.x, 26) << 38 | low_bits(at.z, 26) << 12 | low_bits(at.y, 12));
}

std::uint8_t PacketWriter::angle_steps(float degrees) {
  if (!std::isfinite(degrees)) {
    return 0;
  }
  return static_cast<std::uint8_t>(std::lround(std::fmod(degrees, 360.0F) * (256 / 360.0F)));
}

std::size_t PacketReader::at_most(std::size_t most) {
  const std::int32_t value = varint();
  const auto size = static_cast<std::size_t>(value);
  return require(value >= 0 && size <= most) ? size : 0;
}

std::size_t PacketReader::count() {
  const std::size_t items = at_most(rest().size());
  return require(items <= rest().size()) ? items : 0;
}

std::string_view PacketReader::string(std::size_t most) {
  const std::string_view value = as_text(sized());
  return require(value.size() <= most || utf16_length(value) <= most) ? value : std::string_view{};
}

Uuid PacketReader::uuid() {
  Uuid value;
  std::ranges::copy(raw(value.bytes.size()), value.bytes.begin());
  return value;
}

Vec3 PacketReader::vec3() {
  return {fixed<double>(), fixed<double>(), fixed<double>()};
}

BlockPos PacketReader::position() {
  const auto bits = fixed<std::int64_t>();
  return {.x = bits >> 38, .y = bits << 52 >> 52, .z = bits << 26 >> 38};
}

std::uint64_t PacketReader::leb128(std::size_t most_bytes) {
  const std::size_t before = rest().size();
  const std::uint64_t value = ByteReader::varint();
  return require(before - rest().size() <= most_bytes) ? value : 0;
}

}  // namespace afterimage::minecraft
