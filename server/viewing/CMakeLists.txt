target_sources(afterimage_server PRIVATE
  buttons.cpp
  commands.cpp
  company.cpp
  hall.cpp
  invitations.cpp
  listing.cpp
  loader.cpp
  lobby.cpp
  performance.cpp
  programme.cpp
  projector.cpp
  prompter.cpp
  readout.cpp
  seat.cpp
  steering.cpp
  viewer.cpp)
