target_sources(afterimage_server PRIVATE api.cpp)
