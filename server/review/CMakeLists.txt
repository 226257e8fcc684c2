# Each comes after those that it imports.
set(modules
  search words parts cast motion ground marks plots hits recording viewing
  dom surface tints camera terrain figures names ruler flashes gestures map
  lanes timeline transport link pager hit-table hit-card logs roster tabs particulars keys main)
list(TRANSFORM modules APPEND .mjs)
set(page_files index.html style.css ${modules})
list(TRANSFORM page_files PREPEND page/)

set(embed ${PROJECT_SOURCE_DIR}/cmake/embed_page.cmake)
add_custom_command(
  OUTPUT sources.cpp
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/page "-DMODULES=${modules}"
          -DOUTPUT=sources.cpp -P ${embed}
  DEPENDS ${embed} ${page_files}
  VERBATIM)

# A library of its own, so that a change to the page compiles nothing else.
add_library(afterimage_page STATIC sources.cpp)
afterimage_strict(afterimage_page)
target_include_directories(afterimage_page PRIVATE ..)

target_sources(afterimage_server PRIVATE
  check.cpp circumstances.cpp
  document.cpp
  fighter.cpp
  ground.cpp
  hindsight.cpp
  hits.cpp
  hits_json.cpp
  json_parts.cpp
  motion.cpp
  page.cpp
  timeline.cpp)
target_link_libraries(afterimage_server PRIVATE afterimage_page)
