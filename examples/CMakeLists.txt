add_executable(duel duel/duel.cpp duel/game.cpp)
afterimage_strict(duel)
target_link_libraries(duel PRIVATE afterimage::storage)

# It is installed, so that the program has something to show straight away.
add_custom_command(OUTPUT duel.aimg COMMAND duel duel.aimg DEPENDS duel VERBATIM)
add_custom_target(duel_recording ALL DEPENDS duel.aimg)

add_executable(chase chase/chase.cpp chase/script.cpp)
afterimage_strict(chase)
target_link_libraries(chase PRIVATE afterimage::blackbox afterimage::storage)

add_executable(arena
  arena/arena.cpp arena/client.cpp arena/game.cpp arena/records.cpp arena/server.cpp arena/tally.cpp)
afterimage_strict(arena)
target_compile_definitions(arena PRIVATE
  ARENA_ADAPTER="${CMAKE_CURRENT_SOURCE_DIR}/arena/arena.toml")
target_link_libraries(arena PRIVATE
  afterimage::adapters afterimage::blackbox afterimage::netcode afterimage::storage)
