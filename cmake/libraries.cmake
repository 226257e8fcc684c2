# The public libraries, and what each needs from the system. The build and the installed package
# config both read this file, so they cannot disagree.

# Each of the others links `replay`.
set(afterimage_libraries replay adapters blackbox netcode storage)

# afterimage_find_dependencies(LIBRARY MISSING [FROM_SOURCE])
#
# Imports the targets that a library links, and with FROM_SOURCE those that build it. Sets MISSING
# to the names of any that were not found, for a person. The pkg-config prefixes are our own,
# because they name cache variables in the caller's project.
function(afterimage_find_dependencies library missing)
  find_package(tl-expected QUIET)
  set(targets tl::expected)
  set(modules "")

  if(library STREQUAL "adapters")
    find_package(fmt QUIET)
    list(APPEND targets fmt::fmt)
    set(modules toml=tomlplusplus)
  elseif(library STREQUAL "storage")
    find_package(fmt QUIET)
    find_package(OpenSSL 3 QUIET)
    find_package(Protobuf QUIET)
    find_package(Threads QUIET)
    list(APPEND targets fmt::fmt OpenSSL::Crypto protobuf::libprotobuf-lite Threads::Threads)
    if("FROM_SOURCE" IN_LIST ARGN)
      list(APPEND targets protobuf::protoc)
    endif()
    set(modules pq=libpq sqlite=sqlite3>=3.35 zstd=libzstd)
  endif()

  set(absent "")
  foreach(target IN LISTS targets)
    if(NOT TARGET ${target})
      list(APPEND absent ${target})
    endif()
  endforeach()

  foreach(module IN LISTS modules)
    string(REGEX MATCH "^([a-z]+)=(.*)" module ${module})
    set(prefix afterimage_${CMAKE_MATCH_1})
    set(specification ${CMAKE_MATCH_2})
    find_package(PkgConfig QUIET)
    if(PKG_CONFIG_FOUND)
      pkg_check_modules(${prefix} QUIET IMPORTED_TARGET ${specification})
    endif()
    if(NOT TARGET PkgConfig::${prefix})
      list(APPEND absent "${specification} (through pkg-config)")
    endif()
  endforeach()

  list(JOIN absent ", " absent)
  set(${missing} "${absent}" PARENT_SCOPE)
endfunction()
