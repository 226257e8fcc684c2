target_sources(afterimage_protocol PRIVATE
  block_entities.cpp blocks.cpp entities.cpp frames.cpp hitbox.cpp ids.cpp item.cpp names.cpp nbt.cpp registries.cpp
  registry_ids.cpp text.cpp unicode.cpp version.cpp wire.cpp)

add_subdirectory(live)
