# Somebody else's project, which finds the installed libraries. package.test.mjs builds it.
cmake_minimum_required(VERSION 3.22)
project(installed LANGUAGES CXX)

find_package(afterimage 1.0 REQUIRED COMPONENTS adapters blackbox netcode storage)

add_executable(game game.cpp)
target_link_libraries(game PRIVATE
  afterimage::adapters afterimage::blackbox afterimage::netcode afterimage::storage)
