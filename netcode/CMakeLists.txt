afterimage_room(netcode
  dossier.cpp
  receiver.cpp
  referee.cpp
  replicator.cpp
  sightings.cpp
  snapshot_coding.cpp)
target_link_libraries(afterimage_netcode
  PUBLIC afterimage::replay
  PRIVATE $<BUILD_INTERFACE:afterimage::replay_internal>)
