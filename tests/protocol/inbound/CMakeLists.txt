afterimage_tests(inbound
  SOURCES
    climate_test.cpp
    connection.cpp
    decoder_test.cpp
    entities_test.cpp
    events_test.cpp
    ground_test.cpp
    mcpr_test.cpp
    missiles_test.cpp
    packets.cpp
    realm_test.cpp
    traits_test.cpp
  LINK afterimage::adapters afterimage::protocol_internal PkgConfig::deflate PkgConfig::zip)
