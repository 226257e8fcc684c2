afterimage_room(blackbox
  black_box.cpp
  clip.cpp
  cut.cpp
  cutter.cpp
  ground_log.cpp
  rerun.cpp
  rewind.cpp
  ring.cpp
  route.cpp
  scribe.cpp
  viewfinder.cpp
  wake.cpp
  walls.cpp)
target_link_libraries(afterimage_blackbox
  PUBLIC afterimage::replay
  PRIVATE $<BUILD_INTERFACE:afterimage::replay_internal>)
target_link_libraries(afterimage_blackbox_internal INTERFACE afterimage::replay_internal)
