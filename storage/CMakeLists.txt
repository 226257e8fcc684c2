# Generated code is a target of its own, so that it is not held to our warnings.
protobuf_generate_cpp(header_sources header_headers header.proto)
add_library(afterimage_header OBJECT ${header_sources} ${header_headers})
set_target_properties(afterimage_header PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(afterimage_header SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(afterimage_header PUBLIC protobuf::libprotobuf-lite)

afterimage_room(storage
  catalog/catalog.cpp
  catalog/deposit.cpp
  catalog/erase.cpp
  catalog/insert.cpp
  catalog/keeper.cpp
  catalog/parts.cpp
  catalog/pending.cpp
  catalog/postgres.cpp
  catalog/schema.cpp
  catalog/select.cpp
  catalog/sqlite.cpp
  chain.cpp
  compression.cpp
  container_reader.cpp
  container_writer.cpp
  digest.cpp
  disk.cpp
  file.cpp
  file_archive.cpp
  front.cpp
  journal.cpp
  journal_file.cpp
  payloads.cpp
  recovery.cpp
  server_name.cpp
  store.cpp
  stored_section.cpp
  survey.cpp
  tables.cpp)
target_link_libraries(afterimage_storage
  PUBLIC afterimage::replay
  PRIVATE $<BUILD_INTERFACE:afterimage::replay_internal> $<BUILD_INTERFACE:afterimage_header>
          fmt::fmt OpenSSL::Crypto PkgConfig::afterimage_pq PkgConfig::afterimage_sqlite
          PkgConfig::afterimage_zstd protobuf::libprotobuf-lite Threads::Threads)
target_link_libraries(afterimage_storage_internal INTERFACE afterimage::replay_internal)

# Only the program reads and writes CSV, so the library does without its dependencies.
if(PROJECT_IS_TOP_LEVEL)
  add_library(afterimage_csv STATIC csv/cells.cpp csv/export.cpp csv/import.cpp csv/trace.cpp)
  afterimage_strict(afterimage_csv)
  set_target_properties(afterimage_csv PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(afterimage_csv PRIVATE .)
  target_link_libraries(afterimage_csv PRIVATE
    afterimage::storage afterimage::replay_internal Boost::headers fmt::fmt
    ${AFTERIMAGE_CSV_LIBRARY})
  target_link_libraries(afterimage_storage_internal INTERFACE afterimage_csv)
endif()
