# Generated code is a library of its own, so that it is not held to our warnings.
protobuf_generate_cpp(message_sources message_headers afterimage.proto)
add_library(afterimage_messages STATIC ${message_sources} ${message_headers})
set_target_properties(afterimage_messages PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(afterimage_messages SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(afterimage_messages PUBLIC protobuf::libprotobuf-lite)

# Apart from the rest of the room, so that only what speaks the API waits for the generator.
add_library(afterimage_api STATIC framing.cpp values.cpp)
add_library(afterimage::api ALIAS afterimage_api)
afterimage_strict(afterimage_api)
set_target_properties(afterimage_api PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(afterimage_api PUBLIC afterimage::protocol_internal afterimage_messages)
