# Each ```cpp block in docs/ that starts with #include is a whole program. It is built and run, and
# must print what the ```text block straight after it has, if there is one.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})

function(afterimage_doc_program name source output)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name})
  file(CONFIGURE OUTPUT ${stem}.cpp CONTENT "@source@" @ONLY)
  file(CONFIGURE OUTPUT ${stem}.txt CONTENT "@output@" @ONLY)

  add_executable(docs_${name} ${stem}.cpp)
  afterimage_strict(docs_${name})
  target_compile_options(docs_${name} PRIVATE -O0)
  # Lint is for the project's own style, and a short example takes liberties with it.
  set_target_properties(docs_${name} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(docs_${name} PRIVATE
    afterimage::adapters afterimage::blackbox afterimage::netcode afterimage::storage)
  add_test(NAME "docs: ${name}"
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:docs_${name}> -DSTEM=${stem}
            -DPROJECT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/run.cmake)
endfunction()

foreach(page IN LISTS pages)
  cmake_path(GET page STEM stem)
  file(READ ${page} rest)
  set(number 0)
  while(rest MATCHES "\n```cpp\n(#include[^`]*(`[^`]+)*)```\n(\n```text\n([^`]*)```\n)?(.*)")
    set(rest "${CMAKE_MATCH_5}")
    math(EXPR number "${number} + 1")
    afterimage_doc_program(${stem}_${number} "${CMAKE_MATCH_1}" "${CMAKE_MATCH_4}")
  endwhile()
endforeach()
