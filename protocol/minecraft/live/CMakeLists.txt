target_sources(afterimage_protocol PRIVATE
  avatar.cpp
  booth.cpp
  chunk_packet.cpp
  chunk_pool.cpp
  chunks.cpp
  entities.cpp
  level.cpp
  mirror.cpp
  notes.cpp
  overlay.cpp
  roster.cpp
  traffic.cpp)
