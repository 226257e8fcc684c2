# Generated code is a library of its own, so that it is not held to our warnings.
protobuf_generate_cpp(header_sources header_headers header.proto)
add_library(afterimage_header STATIC ${header_sources} ${header_headers})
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
  csv/cells.cpp
  csv/export.cpp
  csv/import.cpp
  csv/trace.cpp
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
  PRIVATE afterimage::replay_internal afterimage_header Boost::headers fmt::fmt OpenSSL::Crypto
          PkgConfig::pq PkgConfig::sqlite PkgConfig::zstd Threads::Threads ${AFTERIMAGE_CSV_LIBRARY})
target_link_libraries(afterimage_storage_internal INTERFACE afterimage::replay_internal)
