target_sources(afterimage_server PRIVATE
  adjudicator.cpp
  api.cpp
  archivist.cpp
  caller.cpp
  game.cpp
  games.cpp
  link.cpp
  mirror.cpp
  playbacks.cpp
  push.cpp
  recorders.cpp
  remote.cpp
  rendezvous.cpp
  screening.cpp
  session.cpp
  upload.cpp)
target_link_libraries(afterimage_server PRIVATE afterimage::api)
