afterimage_tests(inbound
  SOURCES
    connection.cpp
    decoder_test.cpp
    entities_test.cpp
    events_test.cpp
    ground_test.cpp
    mcpr_test.cpp
    missiles_test.cpp
    packets.cpp
    realm_test.cpp
  LINK afterimage::protocol_internal PkgConfig::deflate PkgConfig::zip)
