target_sources(afterimage_server PRIVATE commands.cpp hall.cpp lobby.cpp programme.cpp seat.cpp viewer.cpp)
