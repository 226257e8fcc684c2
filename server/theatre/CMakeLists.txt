target_sources(afterimage_server PRIVATE session.cpp theatre.cpp)
