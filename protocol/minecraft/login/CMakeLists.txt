target_sources(afterimage_protocol PRIVATE encryption.cpp forwarding.cpp handshake.cpp identity.cpp)
target_link_libraries(afterimage_protocol PRIVATE OpenSSL::Crypto)
