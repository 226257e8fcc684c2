target_sources(afterimage_server PRIVATE exchange.cpp metrics.cpp monitor.cpp)
