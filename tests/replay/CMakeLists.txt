afterimage_tests(replay
  SOURCES ../blackbox/allocations.cpp ghost_test.cpp
          controls_test.cpp geometry_test.cpp playback_test.cpp properties_test.cpp
          recorder_test.cpp solid_test.cpp
  LINK afterimage::adapters afterimage::replay_internal)
