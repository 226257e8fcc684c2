target_sources(afterimage_server PRIVATE caller.cpp envoy.cpp gate.cpp session_server.cpp)
