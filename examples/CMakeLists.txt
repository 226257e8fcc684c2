add_executable(duel duel/duel.cpp duel/game.cpp)
afterimage_strict(duel)
target_link_libraries(duel PRIVATE afterimage::storage)

add_executable(chase chase/chase.cpp chase/script.cpp)
afterimage_strict(chase)
target_link_libraries(chase PRIVATE afterimage::blackbox afterimage::storage)
