# What `cmake --install` copies, in two components: `program` and `libraries`. Every destination is
# relative and no file names the prefix, so the installed tree may be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Builds all that is installed, and no tests.
add_custom_target(installable)
add_dependencies(installable afterimage duel_recording)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
set(data ${CMAKE_INSTALL_DATADIR}/afterimage)

install(TARGETS afterimage)
install(FILES config/afterimage.toml ${PROJECT_BINARY_DIR}/examples/duel.aimg DESTINATION ${data})
install(DIRECTORY config/adapters DESTINATION ${data})
install(FILES protocol/api/afterimage.proto protocol/api/package.json DESTINATION ${data}/api)
install(DIRECTORY protocol/api/node DESTINATION ${data}/api)
# systemd looks in lib, whatever the system calls its folder of libraries.
install(FILES config/afterimage.service DESTINATION lib/systemd/system)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME libraries)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/afterimage)

foreach(library IN LISTS afterimage_libraries)
  add_dependencies(installable afterimage_${library})
  install(TARGETS afterimage_${library} EXPORT afterimage-${library}
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT afterimage-${library} NAMESPACE afterimage:: DESTINATION ${package})
  install(DIRECTORY ${library}/include/afterimage TYPE INCLUDE)
endforeach()

set(version_file ${PROJECT_BINARY_DIR}/afterimage-config-version.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMajorVersion)
install(FILES cmake/afterimage-config.cmake cmake/libraries.cmake ${version_file}
  DESTINATION ${package})
install(DIRECTORY examples/chase examples/duel DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)
