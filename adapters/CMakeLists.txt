set(minecraft_file ${PROJECT_SOURCE_DIR}/config/adapters/minecraft.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${minecraft_file})
file(READ ${minecraft_file} minecraft_toml)
configure_file(minecraft.cpp.in minecraft.cpp @ONLY)

afterimage_room(adapters
  adapter_file.cpp
  adapter_text.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/minecraft.cpp)
target_link_libraries(afterimage_adapters
  PUBLIC afterimage::replay
  PRIVATE $<BUILD_INTERFACE:afterimage::replay_internal> fmt::fmt PkgConfig::afterimage_toml)
