afterimage_tests(server
  SOURCES
    address_test.cpp commands_test.cpp crew_test.cpp gate_test.cpp loop_test.cpp push_test.cpp
    server_clock_test.cpp seat_test.cpp session_test.cpp
  LINK afterimage::api afterimage::server_internal)
