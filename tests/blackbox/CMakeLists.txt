afterimage_tests(blackbox
  SOURCES
    allocations.cpp
    black_box_test.cpp
    clip_test.cpp
    properties_test.cpp
    rewind_test.cpp
  LINK afterimage::blackbox_internal Threads::Threads)
