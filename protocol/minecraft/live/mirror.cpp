#include "minecraft/live/mirror.hpp"

#include <algorithm>
#include <utility>

#include "minecraft/inbound/layout.hpp"
#include "minecraft/live/traffic.hpp"
#include "minecraft/outbound/playhouse.hpp"
#include "minecraft/weather.hpp"

namespace afterimage::minecraft::live {
namespace {

using clientbound::Play;
using Audience = Mirror::Audience;

constexpr std::size_t max_memory = std::size_t{64} << 20;
constexpr std::size_t weighing_interval = std::size_t{1} << 20;
constexpr std::size_t chunks_at_once = 25;
constexpr std::int64_t ticks_unpacked = 200;

// What a `player_info` has for each player, in order.
constexpr std::uint8_t has_profile = 0x01;
constexpr std::uint8_t has_game_mode = 0x04;

}  // namespace

Mirror::Destination::Destination(FromServer& in) {
  using namespace inbound::layout;
  const ByteView first = in.rest();
  type = in.varint();
  name = in.string();
  i64(in);  // The seed.
  before_modes = in.read_of(first);
  mode = in.byte();
  previous_mode = in.byte();
  const ByteView second = in.rest();
  // Debug, flat, the last death, the portal cooldown and the sea level.
  all<boolean, boolean, maybe<global_position>, varint, since<768, varint>>(in);
  after_modes = in.read_of(second);
}

Mirror::Mirror(Outlet& to_client, Outlet& to_server, const RegistryIds& ids, Zlib& zlib,
               ChunkPool& pool, Uuid player)
    : client_{&to_client},
      ids_{&ids},
      player_{player},
      chunks_{to_client, zlib, pool},
      roster_{to_client, zlib, pool},
      entities_{to_client, roster_},
      avatar_{to_client, to_server} {}

Audience Mirror::see(FromServer in) {
  const Topic topic = topic_of(*in.kind);
  if (topic == Topic::none) {
    return Audience::any;
  }
  // The tab list outlasts a world, so the next one will not state it again.
  const bool of_tab_list = in.kind == Play::player_info || in.kind == Play::player_remove;
  if (!whole_ && topic != Topic::session && !of_tab_list) {
    return Audience::in_world;
  }
  unweighed_ += in.whole.size();
  switch (topic) {
    case Topic::entities:
      entities_.see(in);
      break;
    case Topic::chunks:
      return chunks_.see(in) ? Audience::in_world : Audience::none;
    case Topic::level:
      level_.see(in, now_);
      break;
    case Topic::avatar:
      avatar_.see(in, now_);
      break;
    case Topic::session:
      see_session(in);
      break;
    case Topic::mixed:
      return see_mixed(in);
    default:
      break;
  }
  return Audience::in_world;
}

void Mirror::see_session(FromServer& in) {
  using namespace inbound::layout;
  if (in.kind == Play::login) {
    avatar_.log_in(in.fixed<std::int32_t>());
    all<boolean, list<string>, varint>(in);  // Hardcore, the worlds and the most players.
    view_distance_ = in.varint();
    all<varint, boolean, boolean, boolean>(in);  // How far to simulate, and three game rules.
    entities_.reset(avatar_.id());
    enter(Destination{in}, true);
    whole_ = in.ok();
  } else if (in.kind == Play::respawn) {
    const bool new_world = leads_away(in);
    enter(Destination{in}, new_world);
    entities_.respawn(new_world, in.byte());
    whole_ = in.ok() && (whole_ || new_world);
  } else if (in.kind == Play::start_configuration) {
    give_up();
    listed_mode_.reset();
  } else if (in.kind == Play::update_view_position) {
    centre_ = {in.varint(), in.varint()};
  } else if (in.kind == Play::update_view_distance) {
    view_distance_ = in.varint();
  }
}

void Mirror::enter(const Destination& destination, bool new_world) {
  world_ = destination.name;
  before_modes_.assign(destination.before_modes.begin(), destination.before_modes.end());
  after_modes_.assign(destination.after_modes.begin(), destination.after_modes.end());
  avatar_.respawn(destination.mode, destination.previous_mode);
  if (new_world) {
    chunks_.reset(ids_->heights(destination.type));
    level_.leave_world();
    centre_ = {};
  }
}

bool Mirror::leads_away(FromServer respawn) const {
  return Destination{respawn}.name != world_;
}

Audience Mirror::see_mixed(FromServer& in) {
  FromServer ahead = in;
  switch (*in.kind) {
    case Play::system_chat:
      return in.whole.back() == 0 ? Audience::any : Audience::in_world;  // Or above the hotbar.
    case Play::game_state_change:
      return see_game_event(in);
    case Play::player_info:
      see_player_info(in);
      return Audience::any;
    case Play::player_remove:
      in.each([&] { roster_.remove(in.uuid()); });
      return Audience::any;
    case Play::entity_status: {
      const bool own = ahead.fixed<std::int32_t>() == avatar_.id();
      const std::uint8_t status = ahead.byte();
      if (own && (status == 22 || status == 23)) {  // The debug screen, which a respawn keeps.
        return Audience::any;
      }
      if (own && 24 <= status && status <= 28) {  // Their level as an operator.
        avatar_.see(in, now_);
      }
      break;
    }
    default:  // Effects and velocity.
      if (ahead.varint() != avatar_.id()) {
        entities_.see(in);
      } else if (in.kind != Play::entity_velocity) {
        avatar_.see(in, now_);
      }
  }
  return Audience::in_world;
}

Audience Mirror::see_game_event(FromServer& in) {
  switch (FromServer{in}.byte()) {
    case 3:  // The game mode.
      avatar_.see(in, now_);
      break;
    case weather::rain_starts:
    case weather::rain_stops:
    case weather::rain_level:
    case weather::thunder_level:
    case 12:  // Whether they can craft only what they have learnt.
      level_.see(in, now_);
      break;
    case 11:  // Whether there is a death screen, which a respawn keeps.
      return Audience::any;
    default:
      break;
  }
  return Audience::in_world;
}

void Mirror::see_player_info(FromServer& in) {
  using namespace inbound::layout;
  const std::uint8_t fields = in.byte();
  if ((fields & (has_profile | has_game_mode)) == 0) {
    return;
  }
  const auto skip = [&](int field, Layout value) { ((fields & field) != 0 ? value : nothing)(in); };
  in.each([&] {
    const Uuid player = in.uuid();
    const ByteView from = in.rest();
    skip(has_profile, all<string, properties>);
    if ((fields & has_profile) != 0 && in.ok()) {
      roster_.add(player, in.read_of(from));
    }
    skip(0x02, maybe<uuid, i64, string, string>);  // The chat session.
    const std::int32_t mode =
        (fields & has_game_mode) != 0 ? in.varint() : listed_mode_.value_or(0);
    skip(0x08, boolean);  // Listed, latency, display name, order and hat.
    skip(0x10, varint);
    skip(0x20, maybe<nbt>);
    skip(0x40, varint);
    skip(0x80, boolean);
    if (player == player_ && in.ok()) {
      listed_mode_ = mode;
      listed_as_guest_ = false;
    }
  });
}

void Mirror::tick() {
  if (++now_ % ticks_unpacked == 0) {
    chunks_.pack_away();
  }
  roster_.tick();
  const std::optional<std::int32_t> mount = entities_.mount();
  avatar_.ride(mount ? std::optional{Avatar::Mount{*mount, *entities_.position(*mount)}}
                     : std::nullopt);
  if (unweighed_ < weighing_interval) {
    return;
  }
  unweighed_ = 0;
  if (memory() > max_memory / 2) {
    chunks_.pack_away();
    chunks_.drop_beyond(centre_, std::clamp(view_distance_, 2, 127) + 3);
    overfull_ = memory() > max_memory;
  }
}

std::size_t Mirror::memory() const {
  return chunks_.memory() + roster_.memory() + entities_.memory() + level_.memory() +
         avatar_.memory();
}

void Mirror::give_up() {
  whole_ = overfull_ = false;
  chunks_.reset({});
  roster_.clear();
  entities_.reset(avatar_.id());
  level_ = {};
  avatar_.respawn(avatar_.mode(), avatar_.previous_mode());
}

bool Mirror::at_rest() const {
  return (avatar_.on_ground() && !entities_.mount()) || held_up();
}

/// The server's own test is for any block at all within about half a block under their feet.
bool Mirror::held_up() const {
  // It kicks the driver of a floating mount even if they may fly.
  if (entities_.mount() ? !avatar_.drives() : avatar_.may_fly()) {
    return true;
  }
  constexpr double half_width = 0.3;
  for (const double y : {-0.5, 0.0}) {
    for (const double x : {-half_width, half_width}) {
      for (const double z : {-half_width, half_width}) {
        const Vec3 point = avatar_.viewpoint().position + Vec3{x, y, z};
        const std::optional<std::int32_t> state =
            in_range(point) ? chunks_.state(BlockPos::containing(point)) : std::nullopt;
        if (state && !client_->version().blocks().is_air(*state)) {
          return true;
        }
      }
    }
  }
  return false;
}

void Mirror::take_away() {
  avatar_.take_effects_away();
  entities_.take_away();
  chunks_.take_away();
  list_as_guest();
}

void Mirror::list_as_guest() {
  if (listed_mode_ && !std::exchange(listed_as_guest_, true)) {
    send_listed_mode(Playhouse::game_mode);
  }
}

void Mirror::send_listed_mode(std::int32_t mode) {
  client_->send(Play::player_info, [&](PacketWriter& out) {
    out.byte(has_game_mode);
    out.count(1);
    out.uuid(player_);
    out.varint(mode);
  });
}

void Mirror::give_back(std::int32_t teleport) {
  if (std::exchange(listed_as_guest_, false)) {
    send_listed_mode(*listed_mode_);
  }
  client_->send(Play::update_view_distance, [&](PacketWriter& out) { out.varint(view_distance_); });
  client_->send(Play::respawn, [&](PacketWriter& out) {
    out.raw(before_modes_);
    out.byte(avatar_.mode());
    out.byte(avatar_.previous_mode());
    out.raw(after_modes_);
    out.byte(0);  // Keep nothing of the stage.
  });
  avatar_.send_abilities();
  send_position(*client_, avatar_.viewpoint(), teleport);
  level_.send(*client_, now_);

  send_chunks_follow(*client_);
  client_->send(Play::update_view_position, [&](PacketWriter& out) {
    out.varint(centre_.x);
    out.varint(centre_.z);
  });
  chunks_.give_back(ChunkPos::of(BlockPos::containing(avatar_.viewpoint().position)));
  chunks_.send_owed(chunks_at_once);
  entities_.send();
  avatar_.send_belongings(now_);
}

}  // namespace afterimage::minecraft::live
