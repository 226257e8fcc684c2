#include "minecraft/outbound/stage.hpp"

#include <utility>

#include "minecraft/outbound/setting.hpp"

namespace afterimage::minecraft {
namespace {

constexpr std::int64_t lobby_floor = 64;

}  // namespace

Stage::Stage(Outlet& outlet, const RegistryIds& ids, const Guest& guest, std::uint64_t seed)
    : Screen{outlet,
             ids,
             {2, seed, [own = guest.entity_id](std::int32_t id) { return id == own; },
              guest.keeps_uuids}},
      spectator_{outlet, ids, guest},
      sky_{outlet, ids} {}

void Stage::show_lobby() {
  enter({}, {.position = {0.5, lobby_floor, 0.5}}, plain_floor(lobby_floor));
  end_frame();
}

void Stage::strike() {
  troupe_.clear_corpses();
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
  sky_.enter();
  land_.emplace(*outlet_, lexicon_, type, spectator_.view_distance(), std::move(ground));
  land_->centre_on(viewpoint.position);
  entered();
}

void Stage::scene(const Scene& scene, BlockPos anchor) {
  Screen::scene(scene, anchor);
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

void Stage::track(std::optional<ActorIndex> owner, std::string_view name,
                  const Value<ActorIndex>& value) {
  Screen::track(owner, name, value);
  if (!owner) {
    sky_.track(name, value);
  }
}

std::optional<std::int32_t> Stage::block_at(BlockPos at) const {
  return land_ ? std::optional{land_->state(at)} : std::nullopt;
}

void Stage::end_frame() {
  Screen::end_frame();
  if (land_) {
    land_->send_changes();
    sky_.send_changes();
  }
  outlet_->end_bundle();
}

std::size_t Stage::end_tick(std::size_t most_chunks) {
  troupe_.end_tick();
  end_frame();
  sky_.end_tick();
  if (!land_) {
    return 0;
  }
  land_->centre_on(spectator_.position());
  return land_->send_chunks(most_chunks);
}

}  // namespace afterimage::minecraft
