afterimage_tests(protocol
  SOURCES
    blocks_test.cpp
    chunk_test.cpp
    frames_test.cpp
    item_test.cpp
    lexicon_test.cpp
    login_test.cpp
    mcpr_export_test.cpp
    nbt_test.cpp
    puppet_test.cpp
    registries_test.cpp
    setting_test.cpp
    sky_test.cpp
    text_test.cpp
    version_test.cpp
    wire_test.cpp
  LINK afterimage::protocol_internal)
