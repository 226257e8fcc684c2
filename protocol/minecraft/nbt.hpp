#pragma once

// NBT as it is in packets, where the root tag has no name.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bytes.hpp"
#include "minecraft/wire.hpp"

namespace afterimage::minecraft {

inline constexpr int max_nbt_depth = 512;

enum class NbtType : std::uint8_t {
  end,  ///< As a root, it stands for no value.
  int8,
  int16,
  int32,
  int64,
  float32,
  float64,
  int8_array,
  string,
  list,
  compound,
  int32_array,
  int64_array,
};

/// Passes over a root tag. Faults the reader if it is malformed or nests too deeply.
void skip_nbt(PacketReader& in);

/// A view of one well-formed tag, which lasts as long as the packet. Asking a tag for what it is
/// not gives nothing, so look-ups chain: `Nbt::read(in)["min_y"].integer()`.
class Nbt {
 public:
  /// No value.
  Nbt() = default;

  /// Reads a root tag. Where `skip_nbt` would fault the reader, so does this, and gives no value.
  static Nbt read(PacketReader& in);

  NbtType type() const { return type_; }
  explicit operator bool() const { return type_ != NbtType::end; }

  /// A compound's field. `name` is ASCII.
  Nbt operator[](std::string_view name) const;
  /// The first `most` tags of a list.
  std::vector<Nbt> elements(std::size_t most) const;
  /// An integer of any width. Booleans are integers too.
  std::optional<std::int64_t> integer() const;
  /// A string, as valid UTF-8.
  std::optional<std::string> string() const;

 private:
  Nbt(NbtType type, ByteView payload) : type_{type}, payload_{payload} {}

  NbtType type_ = NbtType::end;
  ByteView payload_;
};

/// Writes a compound into a packet, and closes it when destroyed. Write nothing else to the packet
/// until then, and nothing to a compound while one inside it is open.
class NbtCompound {
 public:
  /// Opens a root compound.
  explicit NbtCompound(PacketWriter& out);
  NbtCompound(const NbtCompound&) = delete;
  NbtCompound& operator=(const NbtCompound&) = delete;
  ~NbtCompound();

  NbtCompound& boolean(std::string_view name, bool value);
  NbtCompound& integer(std::string_view name, std::int32_t value);
  NbtCompound& longs(std::string_view name, std::span<const std::uint64_t> values);
  NbtCompound& real(std::string_view name, double value);
  /// What is not UTF-8 becomes U+FFFD, and the text is cut between characters at NBT's limit of
  /// 65,535 bytes.
  NbtCompound& string(std::string_view name, std::string_view value);
  NbtCompound compound(std::string_view name);

 private:
  NbtCompound(NbtCompound& parent, std::string_view name);

  void field(NbtType type, std::string_view name);

  PacketWriter& out_;
};

}  // namespace afterimage::minecraft
