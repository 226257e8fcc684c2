#include "minecraft/inbound/decoder.hpp"

#include <array>
#include <string_view>

#include "minecraft/inbound/readers.hpp"

namespace afterimage::minecraft {
namespace {

using namespace inbound;
using clientbound::Configuration;
using clientbound::Login;
using clientbound::Play;
using Reply = serverbound::Play;

struct Reader {
  std::string_view kind;
  void (*read)(Packet&, View&) = nullptr;  ///< Null for a packet that we do not use.
};

template <class Kind>
struct Route {
  Kind kind;
  Reader reader;
};

/// The readers of one phase, each at the value of its packet's enumerator.
using Readers = std::array<Reader, 256>;

template <class Kind>
constexpr Readers by_kind(std::initializer_list<Route<Kind>> routes, Readers readers = {}) {
  for (const Route<Kind>& route : routes) {
    readers[static_cast<std::uint8_t>(route.kind)] = route.reader;
  }
  return readers;
}

constexpr Readers login_readers = by_kind<Login>({
    {Login::success, {"success", readers::success}},
});

constexpr Readers configuration_readers = by_kind<Configuration>({
    {Configuration::finish_configuration, {"finish_configuration", readers::finish_configuration}},
    {Configuration::registry_data, {"registry_data", readers::registry_data}},
});

constexpr Readers play_readers = by_kind<Play>({
    {Play::animation, {"animation", readers::animation}},
    {Play::block_break_animation, {"block_break_animation", readers::block_break_animation}},
    {Play::block_change, {"block_change", readers::block_change}},
    {Play::bundle_delimiter, {"bundle_delimiter", readers::bundle_delimiter}},
    {Play::collect, {"collect", readers::collect}},
    {Play::damage_event, {"damage_event", readers::damage_event}},
    {Play::entity_destroy, {"entity_destroy", readers::entity_destroy}},
    {Play::entity_effect, {"entity_effect", readers::entity_effect}},
    {Play::entity_equipment, {"entity_equipment", readers::entity_equipment}},
    {Play::entity_head_rotation, {"entity_head_rotation", readers::entity_head_rotation}},
    {Play::entity_look, {"entity_look", readers::entity_look}},
    {Play::entity_metadata, {"entity_metadata", readers::entity_metadata}},
    {Play::entity_move_look, {"entity_move_look", readers::entity_move_look}},
    {Play::entity_sound_effect, {"entity_sound_effect", readers::entity_sound_effect}},
    {Play::entity_status, {"entity_status", readers::entity_status}},
    {Play::entity_teleport, {"entity_teleport", readers::entity_teleport}},
    {Play::entity_update_attributes,
     {"entity_update_attributes", readers::entity_update_attributes}},
    {Play::entity_velocity, {"entity_velocity", readers::entity_velocity}},
    {Play::explosion, {"explosion", readers::explosion}},
    {Play::game_state_change, {"game_state_change", readers::game_state_change}},
    {Play::hurt_animation, {"hurt_animation", readers::hurt_animation}},
    {Play::login, {"login", readers::login}},
    {Play::map_chunk, {"map_chunk", readers::map_chunk}},
    {Play::move_minecart, {"move_minecart", readers::move_minecart}},
    {Play::multi_block_change, {"multi_block_change", readers::multi_block_change}},
    {Play::player_chat, {"player_chat", readers::player_chat}},
    {Play::player_info, {"player_info", readers::player_info}},
    {Play::player_remove, {"player_remove", readers::player_remove}},
    {Play::position, {"position", readers::position}},
    {Play::rel_entity_move, {"rel_entity_move", readers::rel_entity_move}},
    {Play::remove_entity_effect, {"remove_entity_effect", readers::remove_entity_effect}},
    {Play::respawn, {"respawn", readers::respawn}},
    {Play::set_passengers, {"set_passengers", readers::set_passengers}},
    {Play::sound_effect, {"sound_effect", readers::sound_effect}},
    {Play::spawn_entity, {"spawn_entity", readers::spawn_entity}},
    {Play::spawn_entity_experience_orb,
     {"spawn_entity_experience_orb", readers::spawn_entity_experience_orb}},
    {Play::start_configuration, {"start_configuration", readers::start_configuration}},
    {Play::sync_entity_position, {"sync_entity_position", readers::sync_entity_position}},
    {Play::unload_chunk, {"unload_chunk", readers::unload_chunk}},
    {Play::update_time, {"update_time", readers::update_time}},
    {Play::world_event, {"world_event", readers::world_event}},
});

/// What a live client is sent is also read with these.
constexpr Readers live_readers = by_kind<Play>(
    {
        {Play::chunk_batch_finished, {"chunk_batch_finished", readers::chunk_batch_finished}},
        {Play::death_combat_event, {"death_combat_event", readers::death_combat_event}},
        {Play::held_item_slot, {"held_item_slot", readers::held_item_slot}},
        {Play::keep_alive, {"keep_alive", readers::keep_alive}},
        {Play::kick_disconnect, {"kick_disconnect", readers::kick_disconnect}},
        {Play::ping, {"ping", readers::ping}},
        {Play::set_player_inventory, {"set_player_inventory", readers::set_player_inventory}},
        {Play::set_slot, {"set_slot", readers::set_slot}},
        {Play::system_chat, {"system_chat", readers::system_chat}},
        {Play::update_health, {"update_health", readers::update_health}},
        {Play::window_items, {"window_items", readers::window_items}},
    },
    play_readers);

constexpr Readers reply_readers = by_kind<Reply>({
    {Reply::arm_animation, {"arm_animation", replies::arm_animation}},
    {Reply::attack, {"attack", replies::attack}},
    {Reply::block_dig, {"block_dig", replies::block_dig}},
    {Reply::block_place, {"block_place", replies::block_place}},
    {Reply::chat_command, {"chat_command", replies::chat_command}},
    {Reply::chat_command_signed, {"chat_command_signed", replies::chat_command}},
    {Reply::chunk_batch_received, {"chunk_batch_received", replies::chunk_batch_received}},
    {Reply::flying, {"flying", replies::flying}},
    {Reply::held_item_slot, {"held_item_slot", replies::held_item_slot}},
    {Reply::keep_alive, {"keep_alive", replies::keep_alive}},
    {Reply::look, {"look", replies::look}},
    {Reply::pong, {"pong", replies::pong}},
    {Reply::position, {"position", replies::position}},
    {Reply::position_look, {"position_look", replies::position_look}},
    {Reply::set_creative_slot, {"set_creative_slot", replies::set_creative_slot}},
    {Reply::teleport_confirm, {"teleport_confirm", replies::teleport_confirm}},
    {Reply::use_entity, {"use_entity", replies::use_entity}},
    {Reply::window_click, {"window_click", replies::window_click}},
});

/// Reads a packet's id.
template <class Kind>
Reader choose(const Readers& readers, Packet& in) {
  const auto kind = in.version().named<Kind>(in.varint());
  return in.require(kind.has_value()) ? readers[static_cast<std::uint8_t>(*kind)]
                                      : Reader{"unknown"};
}

Reader choose(const View& view, Packet& in) {
  switch (view.phase) {
    case Phase::login:
      return choose<Login>(login_readers, in);
    case Phase::configuration:
      return choose<Configuration>(configuration_readers, in);
    case Phase::play:
      break;
  }
  return choose<Play>(view.self ? live_readers : play_readers, in);
}

}  // namespace

struct Decoder::State {
  State(const Version& protocol, Realm::State& realm) : version{protocol}, view{realm} {}

  bool run(const Reader& reader, Packet& in) {
    ++tally.packets;
    if (reader.read) {
      reader.read(in, view);
    } else if (in.ok()) {
      ++tally.unused;
      return true;
    }
    if (!in.done()) {
      ++tally.unread[std::string{reader.kind}];
    }
    return in.done();
  }

  const Version& version;
  View view;
  Tally tally;
};

Decoder::Decoder(const Version& version, Realm& realm)
    : state_{std::make_unique<State>(version, *realm.state_)} {}
Decoder::Decoder(Decoder&&) noexcept = default;
Decoder& Decoder::operator=(Decoder&&) noexcept = default;
Decoder::~Decoder() = default;

bool Decoder::read(ByteView packet) {
  Packet in{state_->version, packet};
  return state_->run(choose(state_->view, in), in);
}

bool Decoder::read_reply(ByteView packet) {
  Packet in{state_->version, packet};
  return state_->view.self && state_->run(choose<Reply>(reply_readers, in), in);
}

void Decoder::lose_contact() {
  state_->view.leave_world();
}

bool Decoder::in_bundle() const {
  return state_->view.in_bundle;
}

std::optional<Arrival> Decoder::arrival() const {
  const View& view = state_->view;
  if (!view.arrival) {
    return std::nullopt;
  }
  return Arrival{{*view.arrival, view.world}, view.visit};
}

const Tally& Decoder::tally() const {
  return state_->tally;
}

}  // namespace afterimage::minecraft
