# Somebody else's project, which fetches the source from REPOSITORY. package.test.mjs builds it.
cmake_minimum_required(VERSION 3.22)
project(fetched LANGUAGES CXX)
enable_testing()

include(FetchContent)
FetchContent_Declare(afterimage GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
FetchContent_MakeAvailable(afterimage)

add_executable(game game.cpp)
target_link_libraries(game PRIVATE afterimage::replay)
