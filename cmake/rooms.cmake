# The language level and warnings that all of the project's own code is built with. Inside
# another project, the warnings are that project's to choose.
function(afterimage_strict target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  if(PROJECT_IS_TOP_LEVEL)
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wold-style-cast
      -Wnon-virtual-dtor -Woverloaded-virtual
      # Designated initializers leave fields out on purpose.
      -Wno-missing-field-initializers
      $<$<BOOL:${AFTERIMAGE_WERROR}>:-Werror>)
  endif()
  # Later, when subfolders have added their sources.
  cmake_language(EVAL CODE "cmake_language(DEFER CALL afterimage_group_by_folder ${target})")
endfunction()

# In a unity build each folder is one translation unit, so a new file never changes which others are
# compiled together. clang's analyzer looks into a unit's files only if its name has `UnifiedSource`.
function(afterimage_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP UnifiedSource_${name})
  endforeach()
endfunction()

# Declares the current folder as a room: one library, which sees only the rooms that it links.
#
#   afterimage::NAME           the library, with the public headers under include/
#   afterimage::NAME_internal  the same with the folder's other headers, for other rooms and tests
function(afterimage_room name)
  set(target afterimage_${name})
  add_library(${target} STATIC ${ARGN})
  add_library(afterimage::${name} ALIAS ${target})
  afterimage_strict(${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  # Without the first, position-independent code inlines no ordinary function. Without the second,
  # each rounding is a call.
  target_compile_options(${target} PRIVATE -fno-semantic-interposition -fno-math-errno)
  target_include_directories(${target} PRIVATE .)
  set(headers ${CMAKE_CURRENT_SOURCE_DIR}/include)
  if(IS_DIRECTORY ${headers})
    # To another project they are system headers, as they are when installed.
    set(system SYSTEM)
    if(PROJECT_IS_TOP_LEVEL)
      set(system "")
    endif()
    target_include_directories(${target} ${system} PUBLIC $<BUILD_INTERFACE:${headers}>)
  endif()

  add_library(${target}_internal INTERFACE)
  add_library(afterimage::${name}_internal ALIAS ${target}_internal)
  target_include_directories(${target}_internal INTERFACE .)
  target_link_libraries(${target}_internal INTERFACE ${target})
endfunction()
