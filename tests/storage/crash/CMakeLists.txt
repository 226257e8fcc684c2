add_executable(crash_victim faults.cpp victim.cpp)
afterimage_strict(crash_victim)
# Exported, so that SQLite's library calls the functions of faults.cpp too.
set_target_properties(crash_victim PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(crash_victim PRIVATE afterimage::storage)

afterimage_tests(crash
  SOURCES crash_test.cpp
  LINK afterimage::storage_internal)
target_compile_definitions(crash_tests PRIVATE AFTERIMAGE_VICTIM="$<TARGET_FILE:crash_victim>")
add_dependencies(crash_tests crash_victim)
