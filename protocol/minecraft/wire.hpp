#pragma once

// The field types of Minecraft's packets.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <afterimage/model.hpp>

#include "bytes.hpp"

namespace afterimage::minecraft {

/// The longest string that most fields allow, in UTF-16 units.
inline constexpr std::size_t max_string_length = 32'767;

/// Builds one packet: its id, then its fields.
class PacketWriter : private ByteWriter {
 public:
  /// Starts the next packet, in the memory of the last.
  void start(std::int32_t id) {
    clear();
    varint(id);
  }

  using ByteWriter::fixed;
  using ByteWriter::raw;
  using ByteWriter::sized;

  /// A negative value takes five bytes.
  void varint(std::int32_t value) { ByteWriter::varint(static_cast<std::uint32_t>(value)); }
  void varlong(std::int64_t value) { ByteWriter::varint(static_cast<std::uint64_t>(value)); }
  /// How many items follow, as a VarInt.
  void count(std::size_t items) { ByteWriter::varint(items); }
  void byte(std::uint8_t value) { fixed(value); }
  void boolean(bool value) { byte(value ? 1 : 0); }

  /// Any bytes make a string that the client takes: what is not UTF-8 becomes U+FFFD, and the
  /// text is cut between characters at `most` UTF-16 units.
  void string(std::string_view text, std::size_t most = max_string_length);

  void uuid(const Uuid& value) { raw(value.bytes); }
  /// Three doubles.
  void vec3(Vec3 value);
  /// 26 bits of x, 26 of z and 12 of y. Coordinates that do not fit wrap around.
  void position(BlockPos at);
  /// The nearest 256th of a turn.
  void angle(float degrees) { byte(angle_steps(degrees)); }

  /// The byte that `angle` writes. Zero for what is not a finite number.
  static std::uint8_t angle_steps(float degrees);

  using ByteWriter::clear;
  using ByteWriter::size;
  using ByteWriter::take;
  using ByteWriter::view;
};

/// Reads a packet that may be anything. As in `ByteReader` the first fault sticks, so read straight
/// through and ask `done()` at the end. Views point into the packet.
class PacketReader : private ByteReader {
 public:
  PacketReader() = default;
  explicit PacketReader(ByteView packet) : ByteReader{packet} {}

  using ByteReader::fixed;
  using ByteReader::raw;

  /// Faults at a sixth byte.
  std::int32_t varint() { return static_cast<std::int32_t>(leb128(5)); }
  std::int64_t varlong() { return static_cast<std::int64_t>(leb128(10)); }

  /// A VarInt that must be from zero to `most`.
  std::size_t at_most(std::size_t most);
  /// How many items follow, where each takes at least a byte. This bounds loops and allocations.
  std::size_t count();
  /// A VarInt length, then the bytes.
  ByteView sized() { return raw(count()); }

  std::uint8_t byte() { return fixed<std::uint8_t>(); }
  bool boolean() { return byte() != 0; }

  /// Faults if it is longer than `most` UTF-16 units. The bytes need not be valid UTF-8.
  std::string_view string(std::size_t most = max_string_length);

  Uuid uuid();
  /// Three doubles, which need not be finite.
  Vec3 vec3();
  BlockPos position();
  /// Degrees, from -180 up to 180.
  float angle() { return static_cast<float>(fixed<std::int8_t>()) * (360.0F / 256); }

  void skip(std::size_t bytes) { raw(bytes); }
  /// What has been read since `rest` gave `from`. After a fault, all of `from`.
  ByteView read_of(ByteView from) const { return from.first(from.size() - rest().size()); }

  using ByteReader::done;
  using ByteReader::ok;
  using ByteReader::reject;
  using ByteReader::require;
  using ByteReader::rest;

 private:
  std::uint64_t leb128(std::size_t most_bytes);
};

}  // namespace afterimage::minecraft
