target_sources(afterimage_server PRIVATE metrics.cpp monitor.cpp)
