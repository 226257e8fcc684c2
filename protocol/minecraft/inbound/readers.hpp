#pragma once

// One reader for each packet that we use, under the packet's name. A reader takes the packet after
// its id and reads all of it, and changes the view only if the packet was sound.

#include "minecraft/game_mode.hpp"
#include "minecraft/inbound/packet.hpp"
#include "minecraft/inbound/view.hpp"

namespace afterimage::minecraft::inbound::readers {

/// The place of a mark that is about a block.
constexpr Vec3 centre_of(BlockPos block) {
  return block.corner() + Vec3{0.5, 0.5, 0.5};
}

/// Call it after changing a live client's inventory.
void wear_inventory(View& view);

// read_session.cpp
void success(Packet& in, View& view);
void registry_data(Packet& in, View& view);
void finish_configuration(Packet& in, View& view);
void start_configuration(Packet& in, View& view);
void bundle_delimiter(Packet& in, View& view);
void login(Packet& in, View& view);
void respawn(Packet& in, View& view);

// read_players.cpp
Profile read_profile(Packet& in);
void player_info(Packet& in, View& view);
void player_remove(Packet& in, View& view);
void player_chat(Packet& in, View& view);

// read_entities.cpp
void spawn_entity(Packet& in, View& view);
void spawn_entity_experience_orb(Packet& in, View& view);
void entity_destroy(Packet& in, View& view);
void entity_metadata(Packet& in, View& view);
void entity_equipment(Packet& in, View& view);
void set_passengers(Packet& in, View& view);

// read_motion.cpp
void rel_entity_move(Packet& in, View& view);
void entity_move_look(Packet& in, View& view);
void entity_look(Packet& in, View& view);
void entity_head_rotation(Packet& in, View& view);
void entity_teleport(Packet& in, View& view);
void sync_entity_position(Packet& in, View& view);
void entity_velocity(Packet& in, View& view);
void move_minecart(Packet& in, View& view);
void position(Packet& in, View& view);

// read_actions.cpp
void animation(Packet& in, View& view);
void entity_status(Packet& in, View& view);
void damage_event(Packet& in, View& view);
void hurt_animation(Packet& in, View& view);
void collect(Packet& in, View& view);
void block_break_animation(Packet& in, View& view);

// read_effects.cpp
void explosion(Packet& in, View& view);
void sound_effect(Packet& in, View& view);
void entity_sound_effect(Packet& in, View& view);
void world_event(Packet& in, View& view);

// read_traits.cpp
void entity_update_attributes(Packet& in, View& view);
void entity_effect(Packet& in, View& view);
void remove_entity_effect(Packet& in, View& view);

// read_climate.cpp
void update_time(Packet& in, View& view);
void game_state_change(Packet& in, View& view);

// read_ground.cpp
void map_chunk(Packet& in, View& view);
void unload_chunk(Packet& in, View& view);
void block_change(Packet& in, View& view);
void multi_block_change(Packet& in, View& view);

// read_self.cpp, for live clients only
void update_health(Packet& in, View& view);
void death_combat_event(Packet& in, View& view);
void held_item_slot(Packet& in, View& view);
void window_items(Packet& in, View& view);
void set_slot(Packet& in, View& view);
void set_player_inventory(Packet& in, View& view);
void keep_alive(Packet& in, View& view);
void ping(Packet& in, View& view);
void chunk_batch_finished(Packet& in, View& view);
void system_chat(Packet& in, View& view);
void kick_disconnect(Packet& in, View& view);

}  // namespace afterimage::minecraft::inbound::readers

/// The same, for what a live client sends.
namespace afterimage::minecraft::inbound::replies {

void position(Packet& in, View& view);
void position_look(Packet& in, View& view);
void look(Packet& in, View& view);
void flying(Packet& in, View& view);
void teleport_confirm(Packet& in, View& view);
void chunk_batch_received(Packet& in, View& view);
void arm_animation(Packet& in, View& view);
void use_entity(Packet& in, View& view);
void attack(Packet& in, View& view);
void block_dig(Packet& in, View& view);
void block_place(Packet& in, View& view);
void held_item_slot(Packet& in, View& view);
void window_click(Packet& in, View& view);
void set_creative_slot(Packet& in, View& view);
void keep_alive(Packet& in, View& view);
void pong(Packet& in, View& view);
void chat_command(Packet& in, View& view);

}  // namespace afterimage::minecraft::inbound::replies
