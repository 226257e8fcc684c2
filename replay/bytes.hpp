#pragma once

// Big-endian numbers and LEB128 varints, which the file format and Minecraft's protocol share.

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace afterimage {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

inline ByteView as_bytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline std::string_view as_text(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

template <class T>
concept Number = std::floating_point<T> || (std::integral<T> && !std::same_as<T, bool>);

/// The unsigned integer that is as wide as T.
template <Number T>
using BitsOf = std::conditional_t<
    sizeof(T) == 1, std::uint8_t,
    std::conditional_t<sizeof(T) == 2, std::uint16_t,
                       std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>>;

/// 0, -1, 1, -2 and so on become 0, 1, 2, 3.
constexpr std::uint64_t to_zigzag(std::int64_t value) {
  return static_cast<std::uint64_t>(value) << 1 ^ static_cast<std::uint64_t>(value >> 63);
}

constexpr std::int64_t from_zigzag(std::uint64_t value) {
  return static_cast<std::int64_t>(value >> 1 ^ (0 - (value & 1)));
}

template <Number T>
constexpr std::array<std::uint8_t, sizeof(T)> big_endian(T value) {
  const auto bits = std::bit_cast<BitsOf<T>>(value);
  std::array<std::uint8_t, sizeof(T)> bytes{};
#pragma GCC unroll 8
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bytes[i] = static_cast<std::uint8_t>(bits >> (8 * (bytes.size() - 1 - i)));
  }
  return bytes;
}

class ByteWriter {
 public:
  ByteWriter() = default;
  ByteWriter(const ByteWriter&) = default;
  ByteWriter(ByteWriter&& other) noexcept
      : room_{std::move(other.room_)}, size_{std::exchange(other.size_, 0)} {}
  ByteWriter& operator=(ByteWriter other) noexcept {
    room_.swap(other.room_);
    size_ = other.size_;
    return *this;
  }
  ~ByteWriter() = default;

  template <Number T>
  void fixed(T value) {
    std::memcpy(room_for(sizeof value), big_endian(value).data(), sizeof value);
    size_ += sizeof value;
  }

  void varint(std::uint64_t value) {
    constexpr std::size_t longest = 10;
    std::uint8_t* const start = room_for(longest);
    std::size_t size = 0;
    for (; value >= 0x80; value >>= 7) {
      start[size++] = static_cast<std::uint8_t>(value | 0x80);
    }
    start[size++] = static_cast<std::uint8_t>(value);
    size_ += size;
  }

  /// A varint that is short for small values of either sign.
  void zigzag(std::int64_t value) { varint(to_zigzag(value)); }

  void raw(ByteView bytes) {
    // With g++ 12, `ranges::copy` from what is const goes a byte at a time.
    std::copy_n(bytes.data(), bytes.size(), room_for(bytes.size()));
    size_ += bytes.size();
  }

  /// A varint length, then the bytes.
  void sized(ByteView bytes) {
    varint(bytes.size());
    raw(bytes);
  }

  void text(std::string_view text) { sized(as_bytes(text)); }

  ByteView view() const { return {room_.data(), size_}; }
  std::size_t size() const { return size_; }
  std::size_t capacity() const { return room_.capacity(); }
  /// Keeps the memory.
  void clear() { size_ = 0; }

  Bytes take() {
    room_.resize(std::exchange(size_, 0));
    return std::exchange(room_, {});
  }

 private:
  /// One check for a whole number, where `push_back` would make one for each byte.
  std::uint8_t* room_for(std::size_t size) {
    if (room_.size() - size_ < size) [[unlikely]] {
      room_.resize(size_ + size + 48);
    }
    return room_.data() + size_;
  }

  Bytes room_;
  std::size_t size_ = 0;
};

/// Reads bytes that may be anything. The first fault sticks: from then on every read gives zero or
/// nothing, so a parser reads straight through and asks `ok()` or `done()` once, at the end.
class ByteReader {
 public:
  ByteReader() = default;
  explicit ByteReader(ByteView bytes) : rest_{bytes} {}

  template <Number T>
  T fixed() {
    const ByteView bytes = raw(sizeof(T));
    if (bytes.empty()) {
      return 0;
    }
    std::uint64_t bits = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < sizeof(T); ++i) {
      bits = bits << 8 | bytes[i];
    }
    return std::bit_cast<T>(static_cast<BitsOf<T>>(bits));
  }

  std::uint64_t varint() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const std::uint64_t byte = rest_.front();
      rest_ = rest_.subspan(1);
      value |= (byte & 0x7F) << shift;
      if (byte < 0x80) {
        return value;
      }
    }
    reject();
    return 0;
  }

  std::int64_t zigzag() { return from_zigzag(varint()); }

  /// A varint that must be at most `most`.
  std::size_t at_most(std::size_t most) {
    const std::uint64_t value = varint();
    return require(value <= most) ? value : 0;
  }

  /// How many items follow, where each takes at least a byte. This bounds loops and allocations.
  std::size_t count() { return at_most(rest_.size()); }

  ByteView raw(std::size_t size) {
    if (!require(size <= rest_.size())) {
      return {};
    }
    return std::exchange(rest_, rest_.subspan(size)).first(size);
  }

  ByteView sized() { return raw(varint()); }
  std::string_view text() { return as_text(sized()); }

  /// Faults the reader unless `condition` holds. Returns whether it is still sound.
  bool require(bool condition) {
    if (!condition) {
      reject();
    }
    return ok_;
  }

  void reject() {
    ok_ = false;
    rest_ = {};
  }

  ByteView rest() const { return rest_; }
  bool ok() const { return ok_; }
  /// No fault, and nothing left over.
  bool done() const { return ok_ && rest_.empty(); }

 private:
  ByteView rest_;
  bool ok_ = true;
};

}  // namespace afterimage
