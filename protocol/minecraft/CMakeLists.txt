target_sources(afterimage_protocol PRIVATE
  blocks.cpp entities.cpp frames.cpp ids.cpp names.cpp nbt.cpp registries.cpp text.cpp unicode.cpp
  version.cpp wire.cpp)
