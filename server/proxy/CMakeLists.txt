target_sources(afterimage_server PRIVATE proxy.cpp relay.cpp server_clock.cpp tripwire.cpp)
