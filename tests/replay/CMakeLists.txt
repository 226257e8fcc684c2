afterimage_tests(replay
  SOURCES
    adapter_test.cpp
    arrivals_test.cpp
    channel_test.cpp
    controls_test.cpp
    geometry_test.cpp
    ghost_test.cpp
    playback_test.cpp
    properties_test.cpp
    recorder_test.cpp
    solid_test.cpp
    thinning_test.cpp
  LINK afterimage::adapters afterimage::replay_internal afterimage_allocations)
