target_sources(afterimage_protocol PRIVATE
  chat.cpp
  chunk.cpp
  command_tree.cpp
  effects.cpp
  greeting.cpp
  land.cpp
  lexicon.cpp
  puppet.cpp
  screen.cpp
  setting.cpp
  sky.cpp
  spectator.cpp
  stage.cpp
  troupe.cpp)
