afterimage_room(protocol)
target_link_libraries(afterimage_protocol
  PUBLIC afterimage::adapters afterimage::replay_internal Boost::headers fmt::fmt
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::deflate PkgConfig::zip Threads::Threads)

add_subdirectory(api)
add_subdirectory(minecraft)
add_subdirectory(minecraft/inbound)
add_subdirectory(minecraft/login)
add_subdirectory(minecraft/outbound)
