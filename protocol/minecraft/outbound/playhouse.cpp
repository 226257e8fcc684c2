#include "minecraft/outbound/playhouse.hpp"

#include <algorithm>
#include <utility>

namespace afterimage::minecraft {
namespace {

constexpr int ticks_to_settle = 20;

Guest with_hands(Guest guest) {
  guest.game_mode = Playhouse::game_mode;
  return guest;
}

Viewpoint viewpoint_of(const Sample& body) {
  return {body.position, body.head_yaw.value_or(body.yaw), body.pitch};
}

}  // namespace

Playhouse::Playhouse(Outlet& outlet, const RegistryIds& ids, Guest guest, std::uint64_t seed)
    : Stage{outlet, ids, with_hands(std::move(guest)), seed},
      hotbar_{outlet, lexicon_},
      gestures_{outlet} {}

std::optional<ActorIndex> Playhouse::actor_of(std::int32_t entity) {
  for (std::size_t i = 0; replay_ && i < replay_->actors().size(); ++i) {
    const auto actor = static_cast<ActorIndex>(i);
    if (const Puppet* body = troupe_.puppet(actor); body && body->id() == entity) {
      return actor;
    }
  }
  return std::nullopt;
}

void Playhouse::hear(serverbound::Play packet, PacketReader in) {
  spectator_.hear(packet, in);
  hotbar_.hear(packet, in);
  gestures_.hear(packet, in, hotbar_.chosen());
  if (packet == serverbound::Play::settings) {
    hear_settings(in);
  }
}

void Playhouse::hear_settings(PacketReader in) {
  constexpr std::int32_t least = 2;
  in.string();  // Their language.
  if (const std::int32_t chunks = in.byte(); in.ok()) {
    view_distance_ = std::min(std::max(chunks, least), spectator_.view_distance());
  }
}

void Playhouse::entered() {
  eyes_.reset();
  hotbar_.enter();
  settling_ticks_ = ticks_to_settle;
}

void Playhouse::go_to(const Sample& body) {
  eyes_ = viewpoint_of(body);
}

void Playhouse::notice(const RecordedMark& mark) {
  if (mark.actor != camera_.followed || troupe_.puppet(mark.actor) == nullptr) {
    return;
  }
  if (mark.kind == marks::swing) {
    const bool off_hand = mark.number(0) == 1;
    spectator_.swing(off_hand);
    if (!off_hand) {
      gestures_.expect_swing();
    }
  } else if (mark.kind == marks::totem) {
    spectator_.raise_totem();  // The client sounds it where they hover, out of earshot.
  }
}

void Playhouse::end_frame() {
  const Puppet* body = troupe_.puppet(camera_.followed);
  spectator_.look_through(body ? body->id() : spectator_.entity_id());
  Stage::end_frame();
  if (body) {
    embody(*troupe_.role(camera_.followed));
  } else {
    disembody();
  }
  hotbar_.send_changes();
}

void Playhouse::embody(const Troupe::Role& role) {
  const Sample& sample = role.sample;
  eyes_ = viewpoint_of(sample);
  hotbar_.hold(role.equipment[0], role.equipment[1]);
  spectator_.hover_over(sample.position);
  spectator_.feel({.health = sample.health,
                   .burning = sample.flags.burning,
                   .invisible = sample.flags.invisible || !role.actor.is_player()});
}

void Playhouse::disembody() {
  hotbar_.put_down();
  spectator_.feel({});
  if (eyes_) {
    spectator_.teleport(*std::exchange(eyes_, std::nullopt));
  }
}

std::size_t Playhouse::end_tick(std::size_t most_chunks) {
  // In a crowded theatre chunks come slowly, and nobody should start to move on nothing.
  const bool has_ground = land_ && land_->has_middle();
  settling_ticks_ -= settling_ticks_ > 1 || (settling() && has_ground) ? 1 : 0;
  if (land_) {
    land_->set_view_distance(view_distance_);
  }
  const std::size_t sent = Stage::end_tick(most_chunks);
  gestures_.end_tick();
  spectator_.keep_aloft();
  return sent;
}

}  // namespace afterimage::minecraft
