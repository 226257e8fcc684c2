#include "minecraft/live/traffic.hpp"

namespace afterimage::minecraft::live {

Topic topic_of(clientbound::Play packet) {
  using clientbound::Play;
  switch (packet) {
    case Play::acknowledge_player_digging:
    case Play::action_bar:
    case Play::animation:
    case Play::block_action:
    case Play::block_break_animation:
    case Play::collect:
    case Play::craft_progress_bar:
    case Play::craft_recipe_response:
    case Play::damage_event:
    case Play::death_combat_event:
    case Play::entity_sound_effect:
    case Play::explosion:
    case Play::game_test_highlight_pos:
    case Play::hurt_animation:
    case Play::open_book:
    case Play::open_sign_entity:
    case Play::set_title_subtitle:
    case Play::set_title_text:
    case Play::sound_effect:
    case Play::step_tick:
    case Play::stop_sound:
    case Play::trade_list:
    case Play::vehicle_move:
    case Play::world_event:
    case Play::world_particles:
      return Topic::fleeting;
    case Play::bundle_delimiter:
    case Play::chunk_batch_finished:
    case Play::chunk_batch_start:
    case Play::login:
    case Play::respawn:
    case Play::start_configuration:
    case Play::update_view_distance:
    case Play::update_view_position:
      return Topic::session;
    case Play::block_change:
    case Play::chunk_biomes:
    case Play::map_chunk:
    case Play::multi_block_change:
    case Play::tile_entity_data:
    case Play::unload_chunk:
    case Play::update_light:
      return Topic::chunks;
    case Play::attach_entity:
    case Play::entity_destroy:
    case Play::entity_equipment:
    case Play::entity_head_rotation:
    case Play::entity_look:
    case Play::entity_metadata:
    case Play::entity_move_look:
    case Play::entity_teleport:
    case Play::entity_update_attributes:
    case Play::move_minecart:
    case Play::rel_entity_move:
    case Play::set_passengers:
    case Play::set_projectile_power:
    case Play::spawn_entity:
    case Play::spawn_entity_experience_orb:
    case Play::sync_entity_position:
      return Topic::entities;
    case Play::initialize_world_border:
    case Play::set_ticking_state:
    case Play::spawn_position:
    case Play::update_time:
    case Play::world_border_center:
    case Play::world_border_lerp_size:
    case Play::world_border_size:
    case Play::world_border_warning_delay:
    case Play::world_border_warning_reach:
      return Topic::level;
    case Play::abilities:
    case Play::camera:
    case Play::close_window:
    case Play::experience:
    case Play::face_player:
    case Play::held_item_slot:
    case Play::open_horse_window:
    case Play::open_window:
    case Play::player_rotation:
    case Play::position:
    case Play::set_cooldown:
    case Play::set_cursor_item:
    case Play::set_player_inventory:
    case Play::set_slot:
    case Play::update_health:
    case Play::window_items:
      return Topic::avatar;
    case Play::entity_effect:
    case Play::entity_status:
    case Play::entity_velocity:
    case Play::game_state_change:
    case Play::player_info:
    case Play::player_remove:
    case Play::remove_entity_effect:
    case Play::system_chat:
      return Topic::mixed;
    default:
      return Topic::none;
  }
}

bool is_unworldly(serverbound::Play packet) {
  using serverbound::Play;
  switch (packet) {
    case Play::advancement_tab:
    case Play::chat_command:
    case Play::chat_command_signed:
    case Play::chat_message:
    case Play::chat_session_update:
    case Play::chunk_batch_received:
    case Play::client_command:
    case Play::configuration_acknowledged:
    case Play::cookie_response:
    case Play::custom_click_action:
    case Play::custom_payload:
    case Play::displayed_recipe:
    case Play::keep_alive:
    case Play::message_acknowledgement:
    case Play::ping_request:
    case Play::pong:
    case Play::recipe_book:
    case Play::resource_pack_receive:
    case Play::settings:
    case Play::tab_complete:
    case Play::tick_end:
      return true;
    default:
      return false;
  }
}

}  // namespace afterimage::minecraft::live
