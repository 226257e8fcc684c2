#include "minecraft/outbound/stage.hpp"

#include <utility>

#include "minecraft/outbound/effects.hpp"
#include "minecraft/outbound/setting.hpp"

namespace afterimage::minecraft {
namespace {

constexpr int ticks_to_settle = 20;
constexpr std::int64_t lobby_floor = 64;

}  // namespace

Stage::Stage(Outlet& outlet, Uuid viewer, std::string_view name, std::uint64_t seed)
    : outlet_{&outlet},
      lexicon_{outlet.version()},
      spectator_{outlet, viewer, name},
      troupe_{outlet, lexicon_, Spectator::entity_id + 1, seed} {}

void Stage::prepare(Replay replay) {
  replay_ = std::move(replay);
  followed_.reset();
}

void Stage::show_lobby() {
  followed_.reset();
  enter({}, {.position = {0.5, lobby_floor, 0.5}}, plain_floor(lobby_floor));
}

void Stage::enter(std::string_view dimension, const Viewpoint& viewpoint, Land::Ground ground) {
  const Dimension& type = Registries::of(outlet_->version()).dimension(dimension);
  troupe_.clear_corpses();
  eyes_.reset();
  spectator_.enter(type, viewpoint);
  land_.emplace(*outlet_, lexicon_, type, std::move(ground));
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

void Stage::spawn(ActorIndex index, const Actor& actor, const Sample& sample) {
  troupe_.spawn(index, actor, sample);
}

void Stage::move(ActorIndex index, const Sample& sample, bool teleported) {
  troupe_.move(index, sample, teleported);
}

void Stage::track(std::optional<ActorIndex> owner, std::string_view name,
                  const Value<ActorIndex>& value) {
  if (owner) {
    troupe_.track(*owner, name, value);
  }
}

void Stage::mark(const RecordedMark& mark, std::optional<Vec3> place) {
  play_mark(*outlet_, lexicon_, troupe_, mark, place);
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
    spectator_.look_through(Spectator::entity_id);
    spectator_.teleport(*std::exchange(eyes_, std::nullopt));
  }
}

void Stage::end_frame() {
  land_->send_changes();
  aim_camera();
  outlet_->end_bundle();
}

std::size_t Stage::end_tick(std::size_t most_chunks) {
  troupe_.end_tick();
  end_frame();
  // In a crowded theatre chunks come slowly, and nobody should start to move on nothing.
  settling_ticks_ -= settling_ticks_ > 1 || (settling() && land_->has_middle()) ? 1 : 0;
  land_->centre_on(eyes_ ? eyes_->position : spectator_.position());
  return land_->send_chunks(most_chunks);
}

}  // namespace afterimage::minecraft
