afterimage_tests(netcode
  SOURCES properties_test.cpp referee_test.cpp replication_test.cpp
  LINK afterimage::netcode)
