#include "minecraft/inbound/metadata.hpp"

#include <array>

#include "minecraft/inbound/items.hpp"
#include "minecraft/inbound/layout.hpp"
#include "minecraft/inbound/particles.hpp"
#include "minecraft/text.hpp"

namespace afterimage::minecraft::inbound {
namespace {

layout::Layout layout_of(Serializer serializer) {
  using namespace layout;
  // No default: a serializer that a new version brings must be given its layout here.
  switch (serializer) {
    case Serializer::boolean:
    case Serializer::byte:
      return bytes<1>;
    case Serializer::float32:
      return f32;
    case Serializer::varlong:
      return varlong;
    case Serializer::string:
      return string;
    case Serializer::component:
    case Serializer::compound_tag:
      return nbt;
    case Serializer::optional_component:
      return maybe<nbt>;
    case Serializer::item_stack:
      return item;
    case Serializer::rotations:
    case Serializer::vector3:
      return all<f32, f32, f32>;
    case Serializer::quaternion:
      return all<f32, f32, f32, f32>;
    case Serializer::block_pos:
      return position;
    case Serializer::optional_block_pos:
      return maybe<position>;
    case Serializer::optional_global_pos:
      return maybe<global_position>;
    case Serializer::optional_uuid:
      return maybe<uuid>;
    case Serializer::particle:
      return particle;
    case Serializer::particles:
      return list<particle>;
    case Serializer::villager_data:
      return all<varint, varint, varint>;
    case Serializer::painting_variant:
      return painting;
    case Serializer::resolvable_profile:
      return resolvable_profile;
    case Serializer::wolf_variant:
      return changed<770, holder<string, string, string, holder_set>, varint>;
    case Serializer::armadillo_state:
    case Serializer::block_state:
    case Serializer::cat_sound_variant:
    case Serializer::cat_variant:
    case Serializer::chicken_sound_variant:
    case Serializer::chicken_variant:
    case Serializer::copper_golem_state:
    case Serializer::cow_sound_variant:
    case Serializer::cow_variant:
    case Serializer::direction:
    case Serializer::frog_variant:
    case Serializer::humanoid_arm:
    case Serializer::optional_block_state:
    case Serializer::optional_unsigned_int:
    case Serializer::pig_sound_variant:
    case Serializer::pig_variant:
    case Serializer::pose:
    case Serializer::sniffer_state:
    case Serializer::varint:
    case Serializer::weathering_copper_golem_state:
    case Serializer::wolf_sound_variant:
    case Serializer::zombie_nautilus_variant:
      break;
  }
  return varint;
}

/// The poses that only some mobs have, such as a goat's leap, count as standing.
Pose read_pose(Packet& in) {
  constexpr std::array poses{Pose::standing, Pose::gliding,  Pose::sleeping, Pose::crawling,
                             Pose::riptide,  Pose::sneaking, Pose::standing, Pose::dying};
  const auto id = static_cast<std::size_t>(in.varint());
  return id < poses.size() ? poses[id] : Pose::standing;
}

void read_entry(Packet& in, const EntityKind& kind, std::uint8_t index,
                const Registries& registries, Metadata& metadata) {
  const Serializer type = in.known(in.version().named<Serializer>(in.varint()));
  const std::string_view key = kind.key_at(index);

  if (type == Serializer::byte && key == "shared_flags") {
    metadata.flags = in.byte();
  } else if (type == Serializer::byte && key == "living_entity_flags") {
    metadata.hand_flags = in.byte();
  } else if (type == Serializer::byte && key == "client_flags") {
    metadata.stand_flags = in.byte();
  } else if (type == Serializer::pose && key == "pose") {
    metadata.pose = read_pose(in);
  } else if (type == Serializer::float32 && key == "health") {
    metadata.health = in.real();
  } else if (type == Serializer::optional_component && key == "custom_name") {
    metadata.name = in.boolean() ? plain_name(Nbt::read(in)) : std::string{};
  } else if (type == Serializer::boolean && key == "no_gravity") {
    metadata.weightless = in.boolean();
  } else if (type == Serializer::boolean && key == "in_ground") {
    metadata.stuck = in.boolean();
  } else if (type == Serializer::boolean && index == kind.baby) {
    metadata.baby = in.boolean();
  } else if (type == Serializer::item_stack && index == kind.item) {
    metadata.item = read_item(in, registries);
  } else if (type == Serializer::block_state && index == kind.block_state) {
    metadata.block = in.known(in.version().blocks().name(in.varint()));
  } else {
    layout_of(type)(in);
  }
}

}  // namespace

void skip_metadata_value(Packet& in, Serializer serializer) {
  layout_of(serializer)(in);
}

std::string plain_name(const Nbt& component) {
  return valid_utf8(plain_text(component), max_name_length);
}

Metadata read_metadata(Packet& in, const EntityKind& kind, const Registries& registries) {
  constexpr std::uint8_t end = 0xFF;
  Metadata metadata;
  for (std::uint8_t index = in.byte(); index != end && in.ok(); index = in.byte()) {
    read_entry(in, kind, index, registries, metadata);
  }
  return metadata;
}

}  // namespace afterimage::minecraft::inbound
