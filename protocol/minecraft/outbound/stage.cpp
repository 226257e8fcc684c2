#include "minecraft/outbound/stage.hpp"

#include <utility>

#include "minecraft/outbound/setting.hpp"

namespace afterimage::minecraft {
namespace {

constexpr int ticks_to_settle = 20;
constexpr std::int64_t lobby_floor = 64;

}  // namespace

Stage::Stage(Outlet& outlet, const RegistryIds& ids, const Guest& guest, std::uint64_t seed)
    : Screen{outlet,
             ids,
             {2, seed, [own = guest.entity_id](std::int32_t id) { return id == own; }}},
      spectator_{outlet, ids, guest} {}

void Stage::prepare(Replay replay) {
  replay_ = std::move(replay);
  followed_.reset();
}

void Stage::show_lobby() {
  followed_.reset();
  enter({}, {.position = {0.5, lobby_floor, 0.5}}, plain_floor(lobby_floor));
}

void Stage::strike() {
  troupe_.clear_corpses();
  eyes_.reset();
  if (land_) {
    land_->unload();
  }
  land_.reset();
  outlet_->end_bundle();
}

void Stage::enter(std::string_view dimension, const Viewpoint& viewpoint, Land::Ground ground) {
  const Dimension type = ids_->dimension(dimension);
  strike();
  spectator_.enter(type, viewpoint);
  land_.emplace(*outlet_, lexicon_, type, spectator_.view_distance(), std::move(ground));
  land_->centre_on(viewpoint.position);
  settling_ticks_ = ticks_to_settle;
}

void Stage::scene(const Scene& scene, BlockPos anchor) {
  const auto note_fault = [this, noted = false](const Error& error) mutable {
    if (!std::exchange(noted, true)) {
      fault_ = error;
    }
  };
  // A segment that cannot be surveyed is reported if the playback gets that far.
  Setting setting = survey(*replay_, scene).value_or(Setting{{scene.anchor.corner()}});
  const BlockPos shift = anchor - scene.anchor;
  setting.viewpoint.position = setting.viewpoint.position + shift.corner();
  enter(scene.world.dimension, setting.viewpoint,
        ground_of(*replay_, scene, setting, shift, note_fault));
}

void Stage::hear(serverbound::Play packet, PacketReader in) {
  using serverbound::Play;
  if (packet == Play::teleport_confirm) {
    spectator_.confirm_teleport(in.varint());
  } else if (packet == Play::position || packet == Play::position_look) {
    if (const Vec3 position = in.vec3(); in.ok()) {
      spectator_.report_position(position);
    }
  } else if ((packet == Play::player_input || packet == Play::entity_action) &&
             is_sneak(outlet_->version(), packet, in)) {
    followed_.reset();
  }
}

void Stage::follow(std::optional<ActorIndex> actor) {
  followed_ = actor;
}

void Stage::aim_camera() {
  if (const Puppet* body = troupe_.puppet(followed_)) {
    const Sample& sample = troupe_.role(followed_)->sample;
    eyes_ = Viewpoint{sample.position, sample.yaw, sample.pitch};
    spectator_.look_through(body->id());
  } else if (eyes_) {
    spectator_.look_through(spectator_.entity_id());
    spectator_.teleport(*std::exchange(eyes_, std::nullopt));
  }
}

void Stage::end_frame() {
  if (land_) {
    land_->send_changes();
  }
  aim_camera();
  outlet_->end_bundle();
}

std::size_t Stage::end_tick(std::size_t most_chunks) {
  troupe_.end_tick();
  end_frame();
  if (!land_) {
    return 0;
  }
  // In a crowded theatre chunks come slowly, and nobody should start to move on nothing.
  settling_ticks_ -= settling_ticks_ > 1 || (settling() && land_->has_middle()) ? 1 : 0;
  land_->centre_on(eyes_ ? eyes_->position : spectator_.position());
  return land_->send_chunks(most_chunks);
}

}  // namespace afterimage::minecraft
