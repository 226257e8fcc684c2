#include "packets.hpp"

namespace afterimage::testing {

using minecraft::PacketWriter;

void put(PacketWriter& out, int value) {
  out.varint(value);
}

void put(PacketWriter& out, bool value) {
  out.boolean(value);
}

void put(PacketWriter& out, I32 number) {
  out.fixed(number.value);
}

void put(PacketWriter& out, Text text) {
  out.byte(8);
  out.fixed(static_cast<std::uint16_t>(text.value.size()));
  out.raw(as_bytes(text.value));
}

void put(PacketWriter& out, const char* text) {
  out.string(text);
}

void put(PacketWriter& out, Vec3 point) {
  out.vec3(point);
}

void put(PacketWriter& out, BlockPos at) {
  out.position(at);
}

void put(PacketWriter& out, const Uuid& uuid) {
  out.uuid(uuid);
}

void put(PacketWriter& out, const Bytes& bytes) {
  out.raw(bytes);
}

Bytes zeros(std::size_t count) {
  return Bytes(count);
}

Bytes repeated(const Bytes& bytes, std::size_t times) {
  PacketWriter out;
  for (std::size_t i = 0; i < times; ++i) {
    out.raw(bytes);
  }
  return out.take();
}

Bytes sized(const Bytes& bytes) {
  return fields(static_cast<int>(bytes.size()), bytes);
}

Uuid uuid_of(int entity) {
  return {{0xAA, static_cast<U8>(entity >> 8), static_cast<U8>(entity)}};
}

Packets::Packets(int protocol) : version_{Version::find(protocol)} {}

std::vector<Bytes> Packets::joining(Vec3 at, int player, const char* name) const {
  using minecraft::clientbound::Login;
  return {
      packet(Login::success, uuid_of(player), name, 0, zeros(since(768) ? 0 : 1)),
      registry("minecraft:dimension_type", {"minecraft:overworld", "minecraft:the_nether"}),
      registry("minecraft:damage_type", {"minecraft:player_attack", "minecraft:arrow"}),
      registry("minecraft:chat_type", {"minecraft:chat", "minecraft:msg_command_incoming"}),
      packet(Configuration::finish_configuration),
      login("minecraft:overworld", 0, player),
      position(at),
  };
}

Bytes Packets::registry(const char* name, std::initializer_list<const char*> entries) const {
  Bytes bytes = packet(Configuration::registry_data, name, static_cast<int>(entries.size()));
  for (const char* entry : entries) {
    bytes = fields(bytes, entry, false);
  }
  return bytes;
}

Bytes Packets::destination(const char* world, int type) const {
  return fields(type, world, zeros(since(768) ? 15 : 14));
}

Bytes Packets::login(const char* world, int type, int player) const {
  return packet(Play::login, I32{player}, zeros(8), destination(world, type), false);
}

Bytes Packets::respawn(const char* world, int type) const {
  return packet(Play::respawn, destination(world, type), U8{0});
}

Bytes Packets::position(Vec3 at, int relative) const {
  return since(768) ? packet(Play::position, 1, at, Vec3{}, 0.0F, 0.0F, I32{relative})
                    : packet(Play::position, at, 0.0F, 0.0F, static_cast<U8>(relative), 1);
}

Bytes Packets::listing(int entity, const char* name) const {
  return packet(Play::player_info, U8{0x01}, 1, uuid_of(entity), name, 1, "textures", "skin", true,
                "signature");
}

Bytes Packets::spawn(int entity, std::string_view kind, Vec3 at, int data) const {
  const Bytes start =
      packet(Play::spawn_entity, entity, uuid_of(entity), version_->entities().find(kind)->id, at);
  return since(773) ? fields(start, U8{0}, zeros(3), data)
                    : fields(start, zeros(3), data, zeros(6));
}

Bytes Packets::step(int entity, I16 x, I16 y, I16 z) const {
  return packet(Play::rel_entity_move, entity, x, y, z, true);
}

Bytes Packets::teleport(int entity, Vec3 to, int relative) const {
  const Bytes rest = since(768) ? fields(Vec3{}, 0.0F, 0.0F, I32{relative}) : zeros(2);
  return packet(Play::entity_teleport, entity, to, rest, true);
}

Bytes Packets::entry(int index, Serializer type, const Bytes& value) const {
  return fields(static_cast<U8>(index), version_->id(type), value);
}

Bytes Packets::component(std::string_view name, const Bytes& value) const {
  return fields(version_->item_components().id(name).value(), value);
}

int Packets::state(std::string_view block) const {
  return version_->blocks().id(block).value();
}

int Packets::particle(std::string_view name) const {
  return version_->particles().id(name).value();
}

Bytes Packets::section(const Bytes& palette, const Bytes& words) const {
  const auto length = [&](std::size_t bytes) {
    return since(770) ? Bytes{} : fields(static_cast<int>(bytes / 8));
  };
  const Bytes biomes = fields(U8{0}, 0, length(0));
  return fields(zeros(since(775) ? 4 : 2), palette, length(words.size()), words, biomes);
}

Bytes Packets::section_of(std::string_view block) const {
  return section(fields(U8{0}, state(block)), {});
}

Bytes Packets::chunk(int x, int z, const Bytes& sections) const {
  const Bytes heightmaps = since(770) ? Bytes{0} : Bytes{10, 0};
  return packet(Play::map_chunk, I32{x}, I32{z}, heightmaps, sized(sections), zeros(7));
}

}  // namespace afterimage::testing
