target_sources(afterimage_server PRIVATE proxy.cpp relay.cpp)
