// Generated from minecraft-data by scripts/generate-tables. Do not edit.

namespace clientbound {
enum class Login : std::uint8_t {
  compress,
  cookie_request,
  disconnect,
  encryption_begin,
  login_plugin_request,
  success,
};
}  // namespace clientbound

namespace clientbound {
enum class Configuration : std::uint8_t {
  add_resource_pack,
  clear_dialog,  ///< From 771.
  code_of_conduct,  ///< From 773.
  cookie_request,
  custom_payload,
  custom_report_details,
  disconnect,
  feature_flags,
  finish_configuration,
  keep_alive,
  ping,
  registry_data,
  remove_resource_pack,
  reset_chat,
  select_known_packs,
  server_links,
  show_dialog,  ///< From 771.
  store_cookie,
  tags,
  transfer,
};
}  // namespace clientbound

namespace clientbound {
enum class Play : std::uint8_t {
  abilities,
  acknowledge_player_digging,
  action_bar,
  add_resource_pack,
  advancements,
  animation,
  attach_entity,
  block_action,
  block_break_animation,
  block_change,
  boss_bar,
  bundle_delimiter,
  camera,
  chat_suggestions,
  chunk_batch_finished,
  chunk_batch_start,
  chunk_biomes,
  clear_dialog,  ///< From 771.
  clear_titles,
  close_window,
  collect,
  cookie_request,
  craft_progress_bar,
  craft_recipe_response,
  custom_payload,
  custom_report_details,
  damage_event,
  death_combat_event,
  debug_block_value,  ///< From 773.
  debug_chunk_value,  ///< From 773.
  debug_entity_value,  ///< From 773.
  debug_event,  ///< From 773.
  debug_sample,
  declare_commands,
  declare_recipes,
  difficulty,
  end_combat_event,
  enter_combat_event,
  entity_destroy,
  entity_effect,
  entity_equipment,
  entity_head_rotation,
  entity_look,
  entity_metadata,
  entity_move_look,
  entity_sound_effect,
  entity_status,
  entity_teleport,
  entity_update_attributes,
  entity_velocity,
  experience,
  explosion,
  face_player,
  game_rule_values,  ///< From 775.
  game_state_change,
  game_test_highlight_pos,  ///< From 773.
  held_item_slot,
  hide_message,
  hurt_animation,
  initialize_world_border,
  keep_alive,
  kick_disconnect,
  login,
  low_disk_space_warning,  ///< From 775.
  map,
  map_chunk,
  move_minecart,  ///< From 768.
  multi_block_change,
  nbt_query_response,
  open_book,
  open_horse_window,
  open_sign_entity,
  open_window,
  ping,
  ping_response,
  player_chat,
  player_info,
  player_remove,
  player_rotation,  ///< From 768.
  playerlist_header,
  position,
  profileless_chat,
  recipe_book_add,  ///< From 768.
  recipe_book_remove,  ///< From 768.
  recipe_book_settings,  ///< From 768.
  rel_entity_move,
  remove_entity_effect,
  remove_resource_pack,
  reset_score,
  respawn,
  scoreboard_display_objective,
  scoreboard_objective,
  scoreboard_score,
  select_advancement_tab,
  server_data,
  server_links,
  set_cooldown,
  set_cursor_item,  ///< From 768.
  set_passengers,
  set_player_inventory,  ///< From 768.
  set_projectile_power,
  set_slot,
  set_ticking_state,
  set_title_subtitle,
  set_title_text,
  set_title_time,
  show_dialog,  ///< From 771.
  simulation_distance,
  sound_effect,
  spawn_entity,
  spawn_entity_experience_orb,  ///< 767 to 769.
  spawn_position,
  start_configuration,
  statistics,
  step_tick,
  stop_sound,
  store_cookie,
  sync_entity_position,  ///< From 768.
  system_chat,
  tab_complete,
  tags,
  teams,
  test_instance_block_status,  ///< From 770.
  tile_entity_data,
  tracked_waypoint,  ///< From 771.
  trade_list,
  transfer,
  unload_chunk,
  unlock_recipes,  ///< 767 to 767.
  update_health,
  update_light,
  update_time,
  update_view_distance,
  update_view_position,
  vehicle_move,
  window_items,
  world_border_center,
  world_border_lerp_size,
  world_border_size,
  world_border_warning_delay,
  world_border_warning_reach,
  world_event,
  world_particles,
};
}  // namespace clientbound

namespace serverbound {
enum class Login : std::uint8_t {
  cookie_response,
  encryption_begin,
  login_acknowledged,
  login_plugin_response,
  login_start,
};
}  // namespace serverbound

namespace serverbound {
enum class Configuration : std::uint8_t {
  accept_code_of_conduct,  ///< From 773.
  cookie_response,
  custom_click_action,  ///< From 771.
  custom_payload,
  finish_configuration,
  keep_alive,
  pong,
  resource_pack_receive,
  select_known_packs,
  settings,
};
}  // namespace serverbound

namespace serverbound {
enum class Play : std::uint8_t {
  abilities,
  advancement_tab,
  arm_animation,
  attack,  ///< From 775.
  block_dig,
  block_place,
  change_gamemode,  ///< From 771.
  chat_command,
  chat_command_signed,
  chat_message,
  chat_session_update,
  chunk_batch_received,
  client_command,
  close_window,
  configuration_acknowledged,
  cookie_response,
  craft_recipe_request,
  custom_click_action,  ///< From 771.
  custom_payload,
  debug_sample_subscription,  ///< 767 to 772.
  debug_subscription_request,  ///< From 773.
  displayed_recipe,
  edit_book,
  enchant_item,
  entity_action,
  flying,
  generate_structure,
  held_item_slot,
  keep_alive,
  lock_difficulty,
  look,
  message_acknowledgement,
  name_item,
  pick_item,  ///< 767 to 768.
  pick_item_from_block,  ///< From 769.
  pick_item_from_entity,  ///< From 769.
  ping_request,
  player_input,  ///< From 768.
  player_loaded,  ///< From 769.
  pong,
  position,
  position_look,
  query_block_nbt,
  query_entity_nbt,
  recipe_book,
  resource_pack_receive,
  select_bundle_item,  ///< From 768.
  select_trade,
  set_beacon_effect,
  set_creative_slot,
  set_difficulty,
  set_game_rule,  ///< From 775.
  set_slot_state,
  set_test_block,  ///< From 770.
  settings,
  spectate,
  spectate_entity,  ///< From 775.
  steer_boat,
  steer_vehicle,  ///< 767 to 767.
  tab_complete,
  teleport_confirm,
  test_instance_block_action,  ///< From 770.
  tick_end,  ///< From 768.
  update_command_block,
  update_command_block_minecart,
  update_jigsaw_block,
  update_sign,
  update_structure_block,
  use_entity,
  use_item,
  vehicle_move,
  window_click,
};
}  // namespace serverbound

enum class Serializer : std::uint8_t {
  armadillo_state,
  block_pos,
  block_state,
  boolean,
  byte,
  cat_sound_variant,  ///< From 775.
  cat_variant,
  chicken_sound_variant,  ///< From 775.
  chicken_variant,  ///< From 770.
  component,
  compound_tag,  ///< 767 to 772.
  copper_golem_state,  ///< From 773.
  cow_sound_variant,  ///< From 775.
  cow_variant,  ///< From 770.
  direction,
  float32,
  frog_variant,
  humanoid_arm,  ///< From 774.
  item_stack,
  optional_block_pos,
  optional_block_state,
  optional_component,
  optional_global_pos,
  optional_unsigned_int,
  optional_uuid,
  painting_variant,
  particle,
  particles,
  pig_sound_variant,  ///< From 775.
  pig_variant,  ///< From 770.
  pose,
  quaternion,
  resolvable_profile,  ///< From 773.
  rotations,
  sniffer_state,
  string,
  varint,
  varlong,
  vector3,
  villager_data,
  weathering_copper_golem_state,  ///< From 773.
  wolf_sound_variant,  ///< From 770.
  wolf_variant,
  zombie_nautilus_variant,  ///< From 774.
};
