#include "minecraft/nbt.hpp"

#include <algorithm>
#include <limits>

#include "minecraft/unicode.hpp"

namespace afterimage::minecraft {
namespace {

NbtType read_type(PacketReader& in) {
  const auto type = static_cast<NbtType>(in.byte());
  return in.require(type <= NbtType::int64_array) ? type : NbtType::end;
}

/// The length of an array or list, each of whose elements takes at least a byte.
std::size_t read_length(PacketReader& in) {
  const std::size_t length = in.fixed<std::uint32_t>();
  return in.require(length <= in.rest().size()) ? length : 0;
}

std::string_view read_string(PacketReader& in) {
  return as_text(in.raw(in.fixed<std::uint16_t>()));
}

void write_string(PacketWriter& out, std::string_view text) {
  const std::string encoded = to_modified_utf8(text, std::numeric_limits<std::uint16_t>::max());
  out.fixed(static_cast<std::uint16_t>(encoded.size()));
  out.raw(as_bytes(encoded));
}

void write_type(PacketWriter& out, NbtType type) {
  out.byte(static_cast<std::uint8_t>(type));
}

void skip_payload(PacketReader& in, NbtType type, int depth_left);

void skip_list(PacketReader& in, int depth_left) {
  const NbtType type = read_type(in);
  std::size_t left = read_length(in);
  in.require(depth_left > 0 && (left == 0 || type != NbtType::end));
  for (; left > 0 && in.ok(); --left) {
    skip_payload(in, type, depth_left - 1);
  }
}

void skip_compound(PacketReader& in, int depth_left) {
  in.require(depth_left > 0);
  for (NbtType type = read_type(in); type != NbtType::end; type = read_type(in)) {
    read_string(in);
    skip_payload(in, type, depth_left - 1);
  }
}

void skip_payload(PacketReader& in, NbtType type, int depth_left) {
  switch (type) {
    case NbtType::end:
      break;
    case NbtType::int8:
      in.skip(1);
      break;
    case NbtType::int16:
      in.skip(2);
      break;
    case NbtType::int32:
    case NbtType::float32:
      in.skip(4);
      break;
    case NbtType::int64:
    case NbtType::float64:
      in.skip(8);
      break;
    case NbtType::int8_array:
      in.skip(read_length(in));
      break;
    case NbtType::int32_array:
      in.skip(4 * read_length(in));
      break;
    case NbtType::int64_array:
      in.skip(8 * read_length(in));
      break;
    case NbtType::string:
      read_string(in);
      break;
    case NbtType::list:
      skip_list(in, depth_left);
      break;
    case NbtType::compound:
      skip_compound(in, depth_left);
      break;
  }
}

ByteView read_payload(PacketReader& in, NbtType type) {
  const ByteView start = in.rest();
  skip_payload(in, type, max_nbt_depth);
  return in.read_of(start);
}

}  // namespace

void skip_nbt(PacketReader& in) {
  skip_payload(in, read_type(in), max_nbt_depth);
}

Nbt Nbt::read(PacketReader& in) {
  const NbtType type = read_type(in);
  const ByteView payload = read_payload(in, type);
  return in.ok() ? Nbt{type, payload} : Nbt{};
}

Nbt Nbt::operator[](std::string_view name) const {
  if (type_ != NbtType::compound) {
    return {};
  }
  PacketReader in{payload_};
  for (NbtType type = read_type(in); type != NbtType::end; type = read_type(in)) {
    const bool found = read_string(in) == name;
    const ByteView payload = read_payload(in, type);
    if (found) {
      return {type, payload};
    }
  }
  return {};
}

std::vector<Nbt> Nbt::elements(std::size_t most) const {
  std::vector<Nbt> tags;
  if (type_ == NbtType::list) {
    PacketReader in{payload_};
    const NbtType type = read_type(in);
    tags.resize(std::min(read_length(in), most));
    for (Nbt& tag : tags) {
      tag = {type, read_payload(in, type)};
    }
  }
  return tags;
}

std::optional<std::int64_t> Nbt::integer() const {
  PacketReader in{payload_};
  switch (type_) {
    case NbtType::int8:
      return in.fixed<std::int8_t>();
    case NbtType::int16:
      return in.fixed<std::int16_t>();
    case NbtType::int32:
      return in.fixed<std::int32_t>();
    case NbtType::int64:
      return in.fixed<std::int64_t>();
    default:
      return std::nullopt;
  }
}

std::optional<std::string> Nbt::string() const {
  if (type_ != NbtType::string) {
    return std::nullopt;
  }
  PacketReader in{payload_};
  return from_modified_utf8(read_string(in));
}

NbtCompound::NbtCompound(PacketWriter& out) : out_{out} {
  write_type(out_, NbtType::compound);
}

NbtCompound::NbtCompound(NbtCompound& parent, std::string_view name) : out_{parent.out_} {
  field(NbtType::compound, name);
}

NbtCompound::~NbtCompound() {
  write_type(out_, NbtType::end);
}

NbtCompound& NbtCompound::boolean(std::string_view name, bool value) {
  field(NbtType::int8, name);
  out_.boolean(value);
  return *this;
}

NbtCompound& NbtCompound::integer(std::string_view name, std::int32_t value) {
  field(NbtType::int32, name);
  out_.fixed(value);
  return *this;
}

NbtCompound& NbtCompound::longs(std::string_view name, std::span<const std::uint64_t> values) {
  field(NbtType::int64_array, name);
  out_.fixed(static_cast<std::uint32_t>(values.size()));
  for (const std::uint64_t value : values) {
    out_.fixed(value);
  }
  return *this;
}

NbtCompound& NbtCompound::real(std::string_view name, double value) {
  field(NbtType::float64, name);
  out_.fixed(value);
  return *this;
}

NbtCompound& NbtCompound::string(std::string_view name, std::string_view value) {
  field(NbtType::string, name);
  write_string(out_, value);
  return *this;
}

NbtCompound NbtCompound::compound(std::string_view name) {
  return {*this, name};
}

void NbtCompound::field(NbtType type, std::string_view name) {
  write_type(out_, type);
  write_string(out_, name);
}

}  // namespace afterimage::minecraft
