find_package(Catch2 REQUIRED)
include(Catch)

# Debian 12 has Catch2 2, which has no main() of its own; newer systems have Catch2 3.
add_library(afterimage_catch STATIC main.cpp support/games.cpp support/screen.cpp)
afterimage_strict(afterimage_catch)
target_include_directories(afterimage_catch PUBLIC .)
target_link_libraries(afterimage_catch PUBLIC Catch2::Catch2 afterimage::replay)
target_compile_definitions(afterimage_catch PUBLIC
  AFTERIMAGE_SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared")

# Replaces `operator new` in whatever links it.
add_library(afterimage_allocations OBJECT support/allocations.cpp)
afterimage_strict(afterimage_allocations)
target_include_directories(afterimage_allocations PUBLIC .)

add_library(afterimage_crowd STATIC support/crowd.cpp)
afterimage_strict(afterimage_crowd)
target_include_directories(afterimage_crowd PUBLIC .)
target_link_libraries(afterimage_crowd PUBLIC afterimage::replay)

# afterimage_tests(NAME SOURCES file... LINK library...)
function(afterimage_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name}_tests ${arg_SOURCES})
  afterimage_strict(${name}_tests)
  # Optimising Catch2's macros takes far longer than running them.
  target_compile_options(${name}_tests PRIVATE -O0)
  target_link_libraries(${name}_tests PRIVATE afterimage_catch ${arg_LINK})
  catch_discover_tests(${name}_tests TEST_PREFIX "${name}: "
    PROPERTIES SKIP_REGULAR_EXPRESSION "skipped:")
endfunction()

add_subdirectory(bench)
add_subdirectory(blackbox)
add_subdirectory(docs)
add_subdirectory(fuzz)
add_subdirectory(golden)
add_subdirectory(netcode)
add_subdirectory(protocol)
add_subdirectory(protocol/inbound)
add_subdirectory(replay)
add_subdirectory(review)
add_subdirectory(server)
add_subdirectory(storage)
add_subdirectory(storage/crash)
