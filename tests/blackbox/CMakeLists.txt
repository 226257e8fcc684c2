afterimage_tests(blackbox
  SOURCES
    black_box_test.cpp
    clip_test.cpp
    nudge_test.cpp
    properties_test.cpp
    rewind_test.cpp
  LINK afterimage::blackbox_internal afterimage_allocations Threads::Threads)
