afterimage_room(server
  address.cpp
  cli/capture.cpp
  cli/config.cpp
  cli/console.cpp
  cli/diff.cpp
  cli/entries.cpp
  cli/hits.cpp
  cli/import.cpp
  cli/info.cpp
  cli/inputs.cpp
  cli/mcpr.cpp
  cli/page.cpp
  cli/serve.cpp
  cli/transfer.cpp
  cli/units.cpp
  crew.cpp
  net/loop.cpp
  settings.cpp
  studio.cpp
  wording.cpp)
target_link_libraries(afterimage_server
  PUBLIC afterimage::blackbox afterimage::protocol_internal afterimage::storage_internal spdlog::spdlog
  PRIVATE afterimage::adapters_internal Boost::headers nlohmann_json::nlohmann_json
          OpenSSL::Crypto OpenSSL::SSL
          PkgConfig::httplib PkgConfig::afterimage_toml Threads::Threads)

add_subdirectory(api)
add_subdirectory(diff)
add_subdirectory(login)
add_subdirectory(monitor)
add_subdirectory(proxy)
add_subdirectory(review)
add_subdirectory(theatre)
add_subdirectory(viewing)

add_executable(afterimage cli/main.cpp)
afterimage_strict(afterimage)
target_link_libraries(afterimage PRIVATE afterimage::server_internal CLI11::CLI11)
set_target_properties(afterimage PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(afterimage PRIVATE AFTERIMAGE_VERSION="${PROJECT_VERSION}")
