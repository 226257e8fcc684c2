target_sources(afterimage_protocol PRIVATE version.cpp)
