add_executable(library_bench main.cpp playback.cpp ring.cpp)
afterimage_strict(library_bench)
target_link_libraries(library_bench PRIVATE
  afterimage::blackbox afterimage::storage_internal afterimage_allocations afterimage_crowd fmt::fmt)
