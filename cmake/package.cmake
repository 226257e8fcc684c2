# One .deb for each component of install.cmake, so that a server needs no -dev packages.
set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_PACKAGE_CONTACT "The Afterimage project" CACHE STRING "The Maintainer of the .deb files")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
# Whatever the umask of whoever builds it.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME afterimage)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
# The catalog's SQL needs more than dpkg-shlibdeps can tell from the symbols.
set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS "libsqlite3-0 (>= 3.35)")
# In online mode, it checks the session server's certificate against these.
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION
  "Records fights as game state, and plays them to unmodded Java clients. This
package has the program, its manual, a systemd unit and the plugin API.")

set(CPACK_DEBIAN_LIBRARIES_PACKAGE_NAME libafterimage-dev)
set(CPACK_DEBIAN_LIBRARIES_PACKAGE_SECTION libdevel)
# dpkg-shlibdeps cannot read static libraries, so this follows libraries.cmake.
string(JOIN ", " CPACK_DEBIAN_LIBRARIES_PACKAGE_DEPENDS
  libexpected-dev libfmt-dev libpq-dev libprotobuf-dev "libsqlite3-dev (>= 3.35)"
  "libssl-dev (>= 3)" libtomlplusplus-dev libzstd-dev pkgconf)
set(CPACK_DEBIAN_LIBRARIES_PACKAGE_SUGGESTS afterimage)
set(CPACK_DEBIAN_LIBRARIES_DESCRIPTION
  "Records and plays replays inside a C++20 game server. This package has the
static libraries, their headers and a CMake package config.")

include(CPack)
