afterimage_room(replay
  model.cpp
  section.cpp)
target_link_libraries(afterimage_replay PUBLIC tl::expected)
