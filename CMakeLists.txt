cmake_minimum_required(VERSION 3.22)
project(afterimage VERSION 0.1.0 LANGUAGES CXX)

option(AFTERIMAGE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(AFTERIMAGE_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_EXTENSIONS OFF)
include(cmake/rooms.cmake)
include(cmake/dependencies.cmake)

add_subdirectory(replay)
add_subdirectory(adapters)
add_subdirectory(blackbox)
add_subdirectory(storage)
add_subdirectory(protocol)
add_subdirectory(server)
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(examples)
endif()

if(AFTERIMAGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
