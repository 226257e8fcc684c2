afterimage_room(server
  address.cpp
  cli/console.cpp
  cli/entries.cpp
  cli/import.cpp
  cli/info.cpp
  cli/inputs.cpp
  cli/serve.cpp
  cli/transfer.cpp
  cli/units.cpp
  theatre/commands.cpp
  theatre/lobby.cpp
  theatre/programme.cpp
  theatre/session.cpp
  theatre/theatre.cpp
  theatre/viewer.cpp
  wording.cpp)
target_link_libraries(afterimage_server
  PUBLIC afterimage::protocol_internal afterimage::storage_internal spdlog::spdlog
  PRIVATE Boost::headers nlohmann_json::nlohmann_json OpenSSL::Crypto Threads::Threads)

add_executable(afterimage cli/main.cpp)
afterimage_strict(afterimage)
target_link_libraries(afterimage PRIVATE afterimage::server_internal CLI11::CLI11)
set_target_properties(afterimage PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(afterimage PRIVATE AFTERIMAGE_VERSION="${PROJECT_VERSION}")
