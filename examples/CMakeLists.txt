add_executable(duel duel/duel.cpp duel/game.cpp)
afterimage_strict(duel)
target_link_libraries(duel PRIVATE afterimage::storage)
