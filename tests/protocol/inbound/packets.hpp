#pragma once

// Packets written field by field, as a server would send them.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include <afterimage/model.hpp>

#include "minecraft/version.hpp"
#include "minecraft/wire.hpp"

namespace afterimage::testing {

using minecraft::Serializer;
using minecraft::Version;
using minecraft::clientbound::Configuration;
using minecraft::clientbound::Play;

// The type of a value picks its form on the wire. An `int` is a VarInt, and `Bytes` go as they are.
using U8 = std::uint8_t;
using I16 = std::int16_t;
using I64 = std::int64_t;
struct I32 {
  int value;
};
/// A string as NBT, which is the simplest text component.
struct Text {
  std::string_view value;
};

void put(minecraft::PacketWriter& out, int value);
void put(minecraft::PacketWriter& out, bool value);
void put(minecraft::PacketWriter& out, I32 number);
void put(minecraft::PacketWriter& out, Text text);
void put(minecraft::PacketWriter& out, const char* text);
void put(minecraft::PacketWriter& out, Vec3 point);
void put(minecraft::PacketWriter& out, BlockPos at);
void put(minecraft::PacketWriter& out, const Uuid& uuid);
void put(minecraft::PacketWriter& out, const Bytes& bytes);
template <Number T>
void put(minecraft::PacketWriter& out, T number) {
  out.fixed(number);
}

template <class... Fields>
Bytes fields(const Fields&... values) {
  minecraft::PacketWriter out;
  (put(out, values), ...);
  return out.take();
}

Bytes zeros(std::size_t count);
Bytes repeated(const Bytes& bytes, std::size_t times);
/// Bytes that follow their length.
Bytes sized(const Bytes& bytes);
/// The UUID that these tests give an entity.
Uuid uuid_of(int entity);

/// The packets of one version that many tests need.
class Packets {
 public:
  static constexpr int self = 1000;

  explicit Packets(int protocol);

  const Version& version() const { return *version_; }
  bool since(int protocol) const { return version_->protocol() >= protocol; }

  template <class Kind, class... Fields>
  Bytes packet(Kind kind, const Fields&... values) const {
    return fields(version_->id(kind), values...);
  }

  /// From the start of a login to a player who stands at `at` in the overworld.
  std::vector<Bytes> joining(Vec3 at = {0.5, 64, 0.5}, int player = self,
                             const char* name = "Camera") const;
  /// Its entries come by name alone.
  Bytes registry(const char* name, std::initializer_list<const char*> entries) const;
  /// The dimension types are 0 for the overworld and 1 for the nether.
  Bytes login(const char* world = "minecraft:overworld", int type = 0, int player = self) const;
  Bytes respawn(const char* world, int type) const;
  Bytes position(Vec3 at, int relative = 0) const;

  Bytes listing(int entity, const char* name) const;
  Bytes spawn(int entity, std::string_view kind, Vec3 at = {}, int data = 0) const;
  Bytes step(int entity, I16 x, I16 y = 0, I16 z = 0) const;
  Bytes teleport(int entity, Vec3 to, int relative = 0) const;

  Bytes entry(int index, Serializer type, const Bytes& value) const;
  template <std::same_as<Bytes>... Entries>
  Bytes metadata(int entity, const Entries&... entries) const {
    return packet(Play::entity_metadata, entity, entries..., U8{0xFF});
  }

  Bytes component(std::string_view name, const Bytes& value) const;
  template <std::same_as<Bytes>... Components>
  Bytes item(std::string_view name, const Components&... components) const {
    return fields(1, version_->items().id(name).value(), int{sizeof...(components)}, 0,
                  components...);
  }

  int state(std::string_view block) const;
  int particle(std::string_view name) const;
  /// A section with these cells, and this before them: its width and its palette.
  Bytes section(const Bytes& palette, const Bytes& words) const;
  Bytes section_of(std::string_view block) const;
  Bytes chunk(int x, int z, const Bytes& sections) const;

 private:
  Bytes destination(const char* world, int type) const;

  const Version* version_;
};

}  // namespace afterimage::testing
