#include "minecraft/outbound/film.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "last_value.hpp"
#include "made_up_uuid.hpp"
#include "minecraft/nbt.hpp"
#include "minecraft/outbound/footprint.hpp"
#include "minecraft/outbound/greeting.hpp"

namespace afterimage::minecraft {
namespace {

constexpr std::size_t piece_size = std::size_t{64} << 10;

Guest camera_operator() {
  return {.uuid = made_up_uuid(UuidMaker::exporter, 0),
          .name = "Afterimage",
          .view_distance = Film::least_view_distance,
          .keeps_uuids = true};
}

/// The registries go by name, as the game needs. ReplayMod also reads chunks by itself, for its
/// quick mode and its editor, and takes the height of such a dimension from this message.
void send_dimension_heights(Outlet& outlet) {
  const auto dimensions = Registries::of(outlet.version()).dimensions();
  outlet.send(clientbound::Configuration::custom_payload, [&](PacketWriter& out) {
    out.string("replaymod:enabled_packs_data");
    out.count(1);
    out.string("minecraft:dimension_type");
    out.count(dimensions.size());
    for (const Dimension& dimension : dimensions) {
      out.string(dimension.name);
      NbtCompound{out}
          .integer("min_y", dimension.heights.min_y)
          .integer("height", dimension.heights.height);
    }
  });
}

Result<std::optional<double>> time_of_day(const Replay& replay, Tick tick) {
  return last_value<double>(replay, tracks::time, std::nullopt, tick);
}

}  // namespace

Film::Film(const Replay& replay, BlockPos anchor, const Version& version)
    : outlet_{version, [this](ByteView packet) { write(packet); }},
      stage_{outlet_, RegistryIds::ours(version), camera_operator(), 0},
      playback_{replay, anchor, stage_},
      shift_{anchor - replay.scenes().front().anchor} {
  stage_.prepare(replay);
  // Only a slow playback draws between ticks, where frames fall unless the rate is 20. So it plays
  // at half speed, and is given twice the time.
  std::ignore = playback_.speed(0.5);
}

Result<ByteView> Film::next() {
  piece_.clear();
  while (piece_.size() < piece_size && !ended_) {
    if (chunks_due_ > 0) {
      chunks_due_ = stage_.send_chunks(1) > 0 ? chunks_due_ - 1 : 0;
    } else if (scene_ != nullptr && now_ >= time_of(playback_.replay().last_tick())) {
      // A film ends with its last packet, so there must be one, though nothing may have moved.
      send_view_distance();
      ended_ = true;
    } else if (const Result<> drawn = draw_frame(); !drawn) {
      return fail(drawn.error());
    }
    if (!hole_) {
      hole_ = stage_.take_fault();
    }
  }
  return piece_.view();
}

std::chrono::milliseconds Film::time_of(Tick tick) const {
  const Replay& replay = playback_.replay();
  const std::int64_t frames_a_second = std::chrono::seconds{1} / frame_length;
  const std::int64_t rate = replay.tick_rate();
  return frame_length * (((tick - replay.first_tick()) * frames_a_second + rate - 1) / rate);
}

/// Half of a scene is its ground, and half its ticks.
double Film::progress() const {
  if (!scene_) {
    return 0;
  }
  const Replay& replay = playback_.replay();
  const auto length = static_cast<double>(scene_->last - scene_->first + 1);
  const double laid = 1 - static_cast<double>(chunks_due_) / static_cast<double>(chunks_of_scene_);
  const auto played = static_cast<double>(playback_.tick() - scene_->first + 1);
  const auto before = static_cast<double>(scene_->first - replay.first_tick());
  return (before + (laid * length + played) / 2) / static_cast<double>(replay.ticks());
}

Result<Viewpoint> Film::opening_of(const Scene& scene) const {
  return survey(playback_.replay(), scene).map([this](Setting&& setting) {
    setting.viewpoint.position = setting.viewpoint.position + shift_.corner();
    return setting.viewpoint;
  });
}

void Film::write(ByteView packet) {
  piece_.fixed(static_cast<std::int32_t>(now_.count()));
  piece_.fixed(static_cast<std::int32_t>(packet.size()));
  piece_.raw(packet);
}

void Film::log_in() {
  const Guest guest = camera_operator();
  const Registries& registries = Registries::of(outlet_.version());
  send_login_success(outlet_, {guest.uuid, guest.name});
  send_configuration_start(outlet_);
  outlet_.relay(registries.offer());
  for (const Bytes& packet : registries.packets(RegistryForm::named)) {
    outlet_.relay(packet);
  }
  send_dimension_heights(outlet_);
  outlet_.send(clientbound::Configuration::finish_configuration, [](PacketWriter& /*out*/) {});
}

Result<> Film::draw_frame() {
  if (scene_) {
    now_ += frame_length;
  } else {
    log_in();
  }
  return playback_.advance(2 * frame_length).and_then([this] {
    const Scene& scene = playback_.replay().scene_at(playback_.tick());
    return move_sun(scene).and_then([&] {
      stage_.end_tick(0);
      return std::exchange(scene_, &scene) == &scene ? Result<>{} : lay_ground(scene);
    });
  });
}

/// A camera may fly anywhere and no server will hear of it, so all of a scene is sent at its start.
Result<> Film::lay_ground(const Scene& scene) {
  return opening_of(scene)
      .and_then([&](const Viewpoint& opening) {
        const ChunkPos centre = ChunkPos::of(BlockPos::containing(opening.position));
        return footprint_of(playback_.replay(), scene, shift_, centre);
      })
      .map([this](const Footprint& footprint) {
        scenes_cropped_ += footprint.whole ? 0 : 1;
        chunks_due_ = chunks_of_scene_ = footprint.chunks.size();
        view_distance_ = std::max(least_view_distance, footprint.radius);
        send_view_distance();
        stage_.confine(footprint.chunks);
      });
}

/// The time is mostly recorded once a second, and its steps would show in a video. So a clock that
/// is running is moved on towards its next reading.
Result<> Film::move_sun(const Scene& scene) {
  constexpr double longest_step = 40;
  const Replay& replay = playback_.replay();
  const auto now = time_of_day(replay, playback_.tick());
  const auto soon =
      time_of_day(replay, std::min(playback_.tick() + replay.tick_rate(), scene.last));
  if (!now || !soon) {
    return fail(now ? soon.error() : now.error());
  }
  if (std::exchange(recorded_time_, *now) != *now || &scene != scene_) {
    shown_time_ = now->value_or(0);
  } else if (*now && *soon >= shown_time_ + 1 && **soon - **now <= longest_step) {
    stage_.track(std::nullopt, tracks::time, ++shown_time_);
  }
  return {};
}

void Film::send_view_distance() {
  outlet_.send(clientbound::Play::update_view_distance,
               [this](PacketWriter& out) { out.varint(view_distance_); });
}

}  // namespace afterimage::minecraft
