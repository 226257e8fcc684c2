option(AFTERIMAGE_FUZZ "Link the fuzzers, with the flags of the fuzz preset" OFF)

set(shared input.cpp recordings.cpp visit.cpp)

if(NOT AFTERIMAGE_FUZZ)
  # Compiled and never linked, so that the targets keep up with the code and lint sees them.
  add_library(afterimage_fuzz OBJECT
    ${shared} chunks.cpp commands.cpp container.cpp entry.cpp frames.cpp metadata.cpp nbt.cpp)
  afterimage_strict(afterimage_fuzz)
  target_compile_options(afterimage_fuzz PRIVATE -O0)
  target_compile_definitions(afterimage_fuzz PRIVATE
    AFTERIMAGE_FUZZ_TARGET=nbt AFTERIMAGE_CONFIG_DIR="${PROJECT_SOURCE_DIR}/config")
  target_include_directories(afterimage_fuzz PRIVATE ..)
  target_link_libraries(afterimage_fuzz PRIVATE
    afterimage::adapters_internal afterimage::api afterimage::netcode afterimage::server_internal)
  return()
endif()

add_library(afterimage_fuzz STATIC
  ${shared} ../protocol/inbound/packets.cpp ../support/games.cpp ../support/screen.cpp)
afterimage_strict(afterimage_fuzz)
target_include_directories(afterimage_fuzz PUBLIC ..)
target_link_libraries(afterimage_fuzz PUBLIC afterimage::protocol_internal afterimage::storage_internal)
target_compile_definitions(afterimage_fuzz PUBLIC
  AFTERIMAGE_CONFIG_DIR="${PROJECT_SOURCE_DIR}/config")

# afterimage_fuzzer(NAME [library...])
function(afterimage_fuzzer name)
  add_executable(fuzz_${name} entry.cpp ${name}.cpp)
  afterimage_strict(fuzz_${name})
  target_compile_definitions(fuzz_${name} PRIVATE AFTERIMAGE_FUZZ_TARGET=${name})
  target_link_libraries(fuzz_${name} PRIVATE afterimage_fuzz ${ARGN})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

afterimage_fuzzer(chunks)
afterimage_fuzzer(commands afterimage::adapters_internal afterimage::server_internal)
afterimage_fuzzer(container)
afterimage_fuzzer(frames afterimage::api afterimage::netcode)
afterimage_fuzzer(metadata)
afterimage_fuzzer(nbt)
