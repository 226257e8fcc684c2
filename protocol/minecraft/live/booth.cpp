#include "minecraft/live/booth.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "minecraft/live/traffic.hpp"

namespace afterimage::minecraft::live {
namespace {

using clientbound::Play;
using Sent = serverbound::Play;

constexpr std::int32_t homecoming = Spectator::first_teleport + Spectator::teleports;

bool is_our_teleport(std::int32_t id) {
  return Spectator::first_teleport <= id && id <= homecoming;
}

/// Half of the time for which a server lets a body float.
constexpr int ticks_for_ground = 40;

bool knocks_back(FromServer& explosion) {
  explosion.vec3();
  if (explosion.since(768)) {
    explosion.skip(explosion.since(773) ? 8 : 0);  // Its power, and how many blocks it reached.
    return explosion.boolean() && explosion.vec3() != Vec3{};
  }
  explosion.skip(4);
  explosion.skip(3 * explosion.count());
  return Vec3{explosion.real(), explosion.real(), explosion.real()} != Vec3{};
}

}  // namespace

Booth::Booth(const Version& version, Uuid player, std::uint64_t seed, Wiring wiring)
    : listener_{&wiring.listener},
      player_{player},
      seed_{seed},
      to_client_{std::move(wiring.to_client)},
      client_{version, [this](ByteView packet) { deliver(packet); }},
      server_{version, std::move(wiring.to_server)},
      ids_{version},
      mirror_{client_, server_, ids_, wiring.zlib, wiring.pool, player},
      overlay_{client_, ids_, mirror_, seed} {}

/// Bundles do not nest, so inside one of the server's, ours need no delimiters.
void Booth::deliver(ByteView packet) const {
  if (bundle_ != Bundle::forwarded ||
      FromServer{client_.version(), packet}.kind != Play::bundle_delimiter) {
    to_client_(packet);
  }
}

void Booth::configuring(ByteView from_server) {
  using clientbound::Configuration;
  Passing<Configuration> in{client_.version(), from_server};
  if (in.kind == Configuration::registry_data) {
    ids_.read(in);
  } else if (in.kind == Configuration::finish_configuration) {
    ids_.finish();
    returning_ = false;
  }
}

bool Booth::from_server(ByteView packet) {
  const FromServer in{client_.version(), packet};
  if (!in.kind) {
    return true;
  }
  if (in.kind == Play::bundle_delimiter) {
    const Bundle opened = away() ? Bundle::withheld : Bundle::forwarded;
    const Bundle before = std::exchange(bundle_, bundle_ == Bundle::none ? opened : Bundle::none);
    return before == Bundle::forwarded || bundle_ == Bundle::forwarded;
  }
  if (in.kind == Play::declare_commands) {
    return !listener_->on_command_tree(in.rest());
  }

  foresee(in);
  const Mirror::Audience audience = mirror_.see(in);
  if (away()) {
    stand_in(in);
    return audience == Mirror::Audience::any;
  }
  if (in.kind == Play::login) {
    listener_->logged_in();
  }
  return audience != Mirror::Audience::none;
}

/// Does what must be done while the world is still as it was before this packet.
void Booth::foresee(FromServer in) {
  if (const auto harm = away() ? harm_in(in) : std::nullopt) {
    listener_->disturbed(*harm);
  }
  switch (*in.kind) {
    case Play::spawn_entity:
    case Play::spawn_entity_experience_orb:
      if (!away()) {
        overlay_.make_way(in.varint());
      }
      break;
    case Play::respawn:
      if (away() || mirror_.leads_away(in)) {
        listener_->disturbed("The server has moved you");
      }
      listener_->respawning();
      server_awaits_loading_ = true;
      break;
    case Play::login:
    case Play::start_configuration:
      listener_->logging_out();
      server_awaits_loading_ = true;
      break;
    default:
      break;
  }
}

std::optional<std::string_view> Booth::harm_in(FromServer in) const {
  constexpr std::string_view hit = "Your body was hit";
  constexpr std::string_view died = "Your body has died";
  constexpr std::uint8_t won_game = 4;
  const Avatar& body = mirror_.avatar();
  switch (*in.kind) {
    case Play::damage_event:
    case Play::hurt_animation:
      return in.varint() == body.id() ? std::optional{hit} : std::nullopt;
    case Play::entity_velocity:  // A push that does no damage. Their client must carry it out.
      return in.varint() == body.id() && std::ranges::any_of(in.rest(), std::identity{})
                 ? std::optional{hit}
                 : std::nullopt;
    case Play::explosion:
      return knocks_back(in) ? std::optional{hit} : std::nullopt;
    case Play::update_health: {
      const float health = in.real();
      return health < body.health() ? std::optional{health > 0 ? hit : died} : std::nullopt;
    }
    case Play::death_combat_event:
      return died;
    case Play::game_state_change:
      return in.byte() == won_game ? std::optional{"The server has moved you"} : std::nullopt;
    default:
      return std::nullopt;
  }
}

/// Gives the answers that the server expects of a client that never got its packet.
void Booth::stand_in(const FromServer& in) {
  if (in.kind == Play::position) {
    mirror_.avatar().confirm_teleport();
    mirror_.avatar().report_position();
    ticks_to_find_ground_ = ticks_for_ground;
  } else if (in.kind == Play::open_window || in.kind == Play::open_horse_window) {
    mirror_.avatar().close_window();
  } else if (in.kind == Play::chunk_batch_finished) {
    server_.send(Sent::chunk_batch_received, [&](PacketWriter& out) { out.fixed(chunks_a_tick_); });
  }
}

bool Booth::from_client(ByteView packet) {
  FromClient in{client_.version(), packet};
  if (!in.kind) {
    return true;
  }
  if (away()) {
    stage_->hear(*in.kind, in);
  }
  if (!passes(in)) {
    return false;
  }
  if (away() && in.kind == Sent::player_loaded) {
    mirror_.avatar().doubt_moves();
  }
  mirror_.avatar().hear(in);
  return true;
}

bool Booth::passes(FromClient in) {
  const bool elsewhere = away() || returning_;
  switch (*in.kind) {
    case Sent::chat_command: {
      const std::string_view line = in.string();
      return !in.done() || !listener_->on_command(line);
    }
    case Sent::tab_complete: {
      const std::int32_t request = in.varint();
      const std::string_view typed = in.string();
      return !in.done() || !listener_->on_completion(request, typed);
    }
    case Sent::teleport_confirm: {
      const std::int32_t id = in.varint();
      returning_ = returning_ && id != homecoming;
      return !elsewhere || !is_our_teleport(id);
    }
    case Sent::player_loaded:
      return std::exchange(server_awaits_loading_, false) || !has_been_away_;
    case Sent::chunk_batch_received:
      chunks_a_tick_ = in.fixed<float>();
      return true;
    default:
      return elsewhere ? is_unworldly(*in.kind) : !touches_overlay(in);
  }
}

bool Booth::touches_overlay(FromClient in) {
  constexpr std::int32_t finish_digging = 2;  // After starting, and giving up.
  switch (*in.kind) {
    case Sent::query_entity_nbt:
      in.varint();
      [[fallthrough]];
    case Sent::attack:
    case Sent::pick_item_from_entity:
    case Sent::spectate_entity:
    case Sent::use_entity: {
      const std::int32_t id = in.varint();
      const std::optional<Vec3> feet = mirror_.entities().position(id);
      return feet ? overlay_.hides_wall_before(*feet + Vec3{0, 1, 0}) : overlay_.is_puppet(id);
    }
    case Sent::pick_item_from_block:
      return overlay_.disguises(in.position());
    case Sent::block_dig: {
      const std::int32_t action = in.varint();
      const BlockPos at = in.position();
      if (action > finish_digging || !is_false(at, in.byte())) {
        return false;
      }
      acknowledge(in.varint());
      return true;
    }
    case Sent::block_place:
      in.varint();  // The hand.
      if (const BlockPos at = in.position(); !is_false(at, in.varint())) {
        return false;
      }
      in.skip(in.since(768) ? 14 : 13);  // Where on the face.
      acknowledge(in.varint());
      mirror_.avatar().refresh_inventory(true);  // The client has counted the block as used.
      return true;
    default:
      return false;
  }
}

/// Whether the client sees that face of a block only because of what is drawn.
bool Booth::is_false(BlockPos at, std::int32_t face) const {
  constexpr auto middles = std::to_array<Vec3>(
      {{0.5, 0, 0.5}, {0.5, 1, 0.5}, {0.5, 0.5, 0}, {0.5, 0.5, 1}, {0, 0.5, 0.5}, {1, 0.5, 0.5}});
  return overlay_.disguises(at) ||
         overlay_.hides_wall_before(at.corner() +
                                    middles[static_cast<std::size_t>(face) % middles.size()]);
}

/// The client then takes back what it foresaw of that action.
void Booth::acknowledge(std::int32_t sequence) {
  client_.send(Play::acknowledge_player_digging, [&](PacketWriter& out) { out.varint(sequence); });
}

void Booth::end_tick(std::size_t most_chunks) {
  mirror_.tick();
  if (mirror_.overfull()) {
    listener_->disturbed("Your world is too large to be kept for you");
    mirror_.chunks().send_owed(std::numeric_limits<std::size_t>::max());
    mirror_.give_up();
  }
  if (away()) {
    mind_body();
  }
  if (away()) {
    mirror_.list_as_guest();
    stage_->end_tick(most_chunks);
  } else {
    mirror_.chunks().send_owed(most_chunks);
    overlay_.end_tick();
  }
}

/// It is a client that makes its body fall, so one with nothing under it must have its client back.
void Booth::mind_body() {
  mirror_.avatar().report_position();
  if (mirror_.held_up()) {
    ticks_to_find_ground_ = ticks_for_ground;
  } else if (ticks_to_find_ground_) {
    const BlockPos feet = BlockPos::containing(mirror_.avatar().viewpoint().position);
    if (mirror_.chunks().has(ChunkPos::of(feet)) || --*ticks_to_find_ground_ <= 0) {
      listener_->disturbed("Your body has nothing to stand on");
    }
  }
}

Overlay& Booth::in_place() {
  strike();
  return overlay_;
}

Playhouse* Booth::on_stage() {
  if (!away()) {
    overlay_.strike();
    Avatar& body = mirror_.avatar();
    if (returning_ || !body.placed() || body.health() <= 0 || !mirror_.at_rest()) {
      return nullptr;
    }
    ticks_to_find_ground_ = mirror_.held_up() ? std::optional{ticks_for_ground} : std::nullopt;
    body.report_position();
    body.stand_still();
    mirror_.take_away();
    const std::int32_t view = std::clamp(mirror_.view_distance(), 2, Guest::furthest_view);
    stage_.emplace(client_, ids_,
                   Guest{.uuid = player_, .entity_id = body.id(), .view_distance = view}, ++seed_);
    has_been_away_ = true;
  }
  return &*stage_;
}

void Booth::strike() {
  if (!away()) {
    overlay_.strike();
    return;
  }
  stage_->offer({});  // Not every client empties its inventory at a respawn.
  stage_->end_frame();
  stage_->strike();
  stage_.reset();
  returning_ = true;
  mirror_.give_back(homecoming);
  mirror_.avatar().refresh_inventory();
  client_.end_bundle();
}

}  // namespace afterimage::minecraft::live
