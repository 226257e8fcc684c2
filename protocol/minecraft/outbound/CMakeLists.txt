target_sources(afterimage_protocol PRIVATE
  chat.cpp
  chunk.cpp
  effects.cpp
  greeting.cpp
  land.cpp
  lexicon.cpp
  puppet.cpp
  setting.cpp
  spectator.cpp
  stage.cpp
  troupe.cpp)
