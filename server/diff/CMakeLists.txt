target_sources(afterimage_server PRIVATE difference.cpp pairing.cpp witness.cpp)
