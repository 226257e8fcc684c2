add_library(afterimage_transcript OBJECT transcript.cpp)
add_executable(make_golden make_golden.cpp)
foreach(target afterimage_transcript make_golden)
  afterimage_strict(${target})
  target_compile_options(${target} PRIVATE -O0)
endforeach()
target_link_libraries(afterimage_transcript PUBLIC
  afterimage::storage_internal nlohmann_json::nlohmann_json)
target_link_libraries(make_golden PRIVATE afterimage_crowd afterimage_transcript)

afterimage_tests(golden SOURCES golden_test.cpp LINK afterimage_transcript fmt::fmt)
target_compile_definitions(golden_tests PRIVATE
  AFTERIMAGE_GOLDEN_DIR="${CMAKE_CURRENT_SOURCE_DIR}"
  AFTERIMAGE_POSTGRES_SCRIPT="${PROJECT_SOURCE_DIR}/scripts/postgres")
