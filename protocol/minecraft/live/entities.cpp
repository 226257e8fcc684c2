#include "minecraft/live/entities.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "minecraft/inbound/items.hpp"
#include "minecraft/inbound/layout.hpp"
#include "minecraft/inbound/metadata.hpp"
#include "minecraft/inbound/motion.hpp"

namespace afterimage::minecraft::live {
namespace {

using clientbound::Play;
namespace layout = inbound::layout;

/// A spawn packet, cut around the fields that motion changes.
struct Spawn {
  std::int32_t id = 0;
  Uuid uuid;
  ByteView head;
  Vec3 position;
  ByteView velocity;  ///< Where it comes between them.
  ByteView angles;    ///< Pitch, yaw and the head's. An experience orb has none.
  ByteView tail;

  explicit Spawn(FromServer& in) : id{in.varint()} {
    const bool orb = in.kind == Play::spawn_entity_experience_orb;
    if (!orb) {
      uuid = in.uuid();
      in.varint();  // Its kind.
    }
    head = in.read_of(in.whole);
    position = in.point();
    if (const ByteView from = in.rest(); in.since(773)) {
      inbound::read_velocity(in);
      velocity = in.read_of(from);
    }
    angles = in.raw(orb ? 0 : 3);
    tail = in.rest();
  }
};

}  // namespace

void Entities::reset(std::int32_t own) {
  own_ = own;
  has_ridden_ = false;
  entities_.clear();
  entities_.try_emplace(own);
}

void Entities::respawn(bool new_world, std::uint8_t kept) {
  std::vector<Play> lasting;
  if ((kept & 0x01) != 0) {
    lasting.push_back(Play::entity_update_attributes);
  }
  if ((kept & 0x02) != 0) {
    lasting.push_back(Play::entity_metadata);
  }
  Notes notes = std::move(entities_[own_].notes);
  notes.keep_only(lasting);
  if (new_world) {
    entities_.clear();
  }
  entities_[own_] = {.notes = std::move(notes)};
}

void Entities::see(FromServer& in) {
  if (in.kind == Play::spawn_entity || in.kind == Play::spawn_entity_experience_orb) {
    see_spawn(in);
  } else if (in.kind == Play::entity_destroy) {
    in.each([&] {
      if (const std::int32_t id = in.varint(); in.ok() && id != own_) {
        entities_.erase(id);
      }
    });
  } else {
    const std::int32_t id = in.kind == Play::attach_entity ? in.fixed<std::int32_t>() : in.varint();
    if (const auto found = entities_.find(id); found != entities_.end() && in.ok()) {
      see_about(found->second, id, in);
    }
  }
}

void Entities::see_spawn(FromServer& in) {
  const Spawn spawn{in};
  if (in.ok() && spawn.id != own_) {
    PacketReader angles{spawn.angles};
    const float pitch = angles.angle();
    entities_[spawn.id] = {.position = spawn.position,
                           .base = spawn.position,
                           .yaw = angles.angle(),
                           .pitch = pitch,
                           .head_yaw = angles.angle(),
                           .spawn = {in.whole.begin(), in.whole.end()},
                           .uuid = spawn.uuid,
                           .profile = roster_->find(spawn.uuid)};
  }
}

void Entities::see_about(Entity& entity, std::int32_t id, FromServer& in) {
  switch (*in.kind) {
    case Play::rel_entity_move:
    case Play::entity_move_look:
    case Play::entity_look:
      see_step(entity, in);
      break;
    case Play::entity_head_rotation:
      entity.head_yaw = in.angle();
      break;
    case Play::entity_teleport:
    case Play::sync_entity_position:
      see_placement(entity, in);
      break;
    case Play::move_minecart:
      see_minecart(entity, in);
      break;
    case Play::entity_metadata:
      see_metadata(entity, id, in);
      break;
    case Play::entity_equipment:
      see_equipment(entity, id, in);
      break;
    case Play::entity_update_attributes:
      see_attributes(entity, id, in);
      break;
    case Play::entity_effect:
      entity.notes.keep(in, in.varint());
      break;
    case Play::remove_entity_effect:
      entity.notes.forget({Play::entity_effect, in.varint()});
      break;
    case Play::set_passengers:
      see_passengers(entity, id, in);
      break;
    case Play::attach_entity:
      entity.ties.keep(in);
      break;
    default:
      entity.notes.keep(in);
      break;
  }
}

void Entities::see_step(Entity& entity, FromServer& in) {
  if (in.kind != Play::entity_look) {
    entity.position = entity.base = inbound::read_step(in).from(entity.base);
  }
  if (in.kind != Play::rel_entity_move) {
    entity.yaw = in.angle();
    entity.pitch = in.angle();
  }
  entity.on_ground = in.boolean();
}

void Entities::see_placement(Entity& entity, FromServer& in) {
  const inbound::Placement placement = in.kind == Play::entity_teleport
                                           ? inbound::read_entity_teleport(in)
                                           : inbound::read_position_sync(in);
  if (const bool on_ground = in.boolean(); in.ok()) {
    place(entity, placement);
    entity.on_ground = on_ground;
  }
}

void Entities::see_minecart(Entity& entity, FromServer& in) {
  if (const auto last = inbound::read_minecart_steps(in); last && in.ok()) {
    place(entity, *last);
  }
}

void Entities::place(Entity& entity, const inbound::Placement& placement) {
  const auto [yaw, pitch] = placement.look_from({entity.yaw, entity.pitch});
  entity.position = placement.position_from(entity.position);
  entity.base = placement.rebases ? entity.position : entity.base;
  entity.yaw = yaw;
  entity.pitch = pitch;
}

PacketWriter& Entities::start_note(const FromServer& in, std::int32_t id) {
  scratch_.start(in.version().id(*in.kind));
  scratch_.varint(id);
  return scratch_;
}

// An entry that cannot be read, such as an item with a mod's component, is kept together with all
// that follows it.

void Entities::see_metadata(Entity& entity, std::int32_t id, FromServer& in) {
  constexpr std::uint8_t end = 0xFF;
  while (!in.rest().empty() && in.rest().front() != end) {
    const ByteView from = in.rest();
    const std::uint8_t index = in.byte();
    inbound::skip_metadata_value(in, in.known(in.version().named<Serializer>(in.varint())));
    start_note(in, id).raw(in.read_of(from));
    if (in.ok()) {
      scratch_.byte(end);
    }
    entity.notes.keep({Play::entity_metadata, index}, scratch_.view());
  }
}

void Entities::see_equipment(Entity& entity, std::int32_t id, FromServer& in) {
  constexpr std::uint8_t more = 0x80;
  while (!in.rest().empty()) {
    const std::uint8_t header = in.byte();
    const auto slot = static_cast<std::uint8_t>(header & ~more);
    const ByteView from = in.rest();
    inbound::layout::item(in);
    start_note(in, id).byte(in.ok() ? slot : header);
    scratch_.raw(in.read_of(from));
    entity.notes.keep({Play::entity_equipment, slot}, scratch_.view());
  }
}

void Entities::see_attributes(Entity& entity, std::int32_t id, FromServer& in) {
  using namespace layout;
  in.each([&] {
    const ByteView from = in.rest();
    const std::int32_t attribute = in.varint();
    all<f64, list<string, f64, bytes<1>>>(in);
    if (in.ok()) {
      start_note(in, id).count(1);
      scratch_.raw(in.read_of(from));
      entity.notes.keep({Play::entity_update_attributes, attribute}, scratch_.view());
    }
  });
}

void Entities::see_passengers(Entity& vehicle, std::int32_t id, FromServer& in) {
  vehicle.ties.keep(in);
  in.each([&] {
    if (const auto rider = entities_.find(in.varint()); rider != entities_.end()) {
      rider->second.boarded = id;
      has_ridden_ = has_ridden_ || rider->first == own_;
    }
  });
}

std::optional<Vec3> Entities::position(std::int32_t id) const {
  const auto found = entities_.find(id);
  return found == entities_.end() ? std::nullopt : std::optional{found->second.position};
}

std::optional<std::int32_t> Entities::vehicle_of(std::int32_t rider) const {
  const auto entity = entities_.find(rider);
  const auto vehicle = entity == entities_.end() ? entity : entities_.find(entity->second.boarded);
  if (vehicle == entities_.end()) {
    return std::nullopt;
  }
  FromServer in{outlet_->version(), vehicle->second.ties.find({Play::set_passengers})};
  in.varint();
  bool aboard = false;
  in.each([&] { aboard = in.varint() == rider || aboard; });
  return aboard ? std::optional{vehicle->first} : std::nullopt;
}

std::optional<std::int32_t> Entities::mount() const {
  constexpr int tallest_stack = 64;  // A server could send a ring.
  std::optional<std::int32_t> lowest;
  for (int n = 0; has_ridden_ && n < tallest_stack; ++n) {
    const std::optional<std::int32_t> below = vehicle_of(lowest.value_or(own_));
    if (!below || below == own_) {
      break;
    }
    lowest = below;
  }
  return lowest;
}

void Entities::take_away() const {
  outlet_->send(Play::entity_destroy, [&](PacketWriter& out) {
    out.count(entities_.size() - entities_.count(own_));
    for (const auto& [id, entity] : entities_) {
      if (id != own_) {
        out.varint(id);
      }
    }
  });
}

void Entities::send() const {
  // In order of id, since a hook or an arrow names the older entity that it came from.
  std::vector<std::int32_t> ids;
  ids.reserve(entities_.size());
  for (const auto& [id, entity] : entities_) {
    ids.push_back(id);
  }
  std::ranges::sort(ids);
  for (const std::int32_t id : ids) {
    const Entity& entity = entities_.at(id);
    if (entity.profile) {
      roster_->lend(entity.uuid, entity.profile);
    }
    if (id != own_) {
      send_spawn(entity);
      send_motion(id, entity);
    }
    entity.notes.send(*outlet_);
  }
  for (const std::int32_t id : ids) {
    entities_.at(id).ties.send(*outlet_);
  }
}

void Entities::send_spawn(const Entity& entity) const {
  FromServer in{outlet_->version(), entity.spawn};
  const ByteView fields = in.rest();
  const Spawn spawn{in};
  outlet_->send(*in.kind, [&](PacketWriter& out) {
    out.raw(spawn.head.subspan(entity.spawn.size() - fields.size()));
    out.vec3(entity.base);
    out.raw(spawn.velocity);
    if (!spawn.angles.empty()) {
      out.angle(entity.pitch);
      out.angle(entity.yaw);
      out.angle(entity.head_yaw);
    }
    out.raw(spawn.tail);
  });
}

/// What a spawn packet cannot say.
void Entities::send_motion(std::int32_t id, const Entity& entity) const {
  if (entity.position != entity.base && outlet_->since(768)) {
    outlet_->send(Play::entity_teleport, [&](PacketWriter& out) {
      out.varint(id);
      out.vec3(entity.position);
      out.vec3({});
      out.fixed(entity.yaw);
      out.fixed(entity.pitch);
      out.fixed<std::int32_t>(0);  // Nothing is relative.
      out.boolean(entity.on_ground);
    });
  } else if (entity.on_ground) {
    outlet_->send(Play::entity_look, [&](PacketWriter& out) {
      out.varint(id);
      out.angle(entity.yaw);
      out.angle(entity.pitch);
      out.boolean(true);
    });
  }
}

std::size_t Entities::memory() const {
  std::size_t bytes = 0;
  for (const auto& [id, entity] : entities_) {
    bytes += sizeof(Entity) + entity.spawn.size() + entity.notes.memory() + entity.ties.memory();
    bytes += entity.profile ? entity.profile->deflated.size() : 0;
  }
  return bytes;
}

}  // namespace afterimage::minecraft::live
