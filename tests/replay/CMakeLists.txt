afterimage_tests(replay
  SOURCES playback_test.cpp properties_test.cpp recorder_test.cpp
  LINK afterimage::replay_internal)
