afterimage_tests(storage
  SOURCES csv_test.cpp file_test.cpp journal_test.cpp
  LINK afterimage::storage_internal)

afterimage_tests(store
  SOURCES store_test.cpp
  LINK afterimage::storage_internal fmt::fmt)
target_compile_definitions(store_tests PRIVATE
  AFTERIMAGE_POSTGRES_SCRIPT="${PROJECT_SOURCE_DIR}/scripts/postgres"
  AFTERIMAGE_PROGRAM="$<TARGET_FILE:afterimage>")
add_dependencies(store_tests afterimage)
