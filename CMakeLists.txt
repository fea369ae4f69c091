cmake_minimum_required(VERSION 3.25)
project(tor VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Strict codec and round-trip harness for game data")

option(TOR_PROGRAM "Build the program as well as the library" ${PROJECT_IS_TOP_LEVEL})
option(TOR_DEVELOP "Build the tests and tools, and make warnings errors" OFF)
option(TOR_WIDE_UNITY "Compile several layers as one file, for a quick clean build" OFF)
option(TOR_FUZZ "Link the fuzz targets with libFuzzer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT TOR_DEVELOP)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)

include(cmake/targets.cmake)

add_subdirectory(codec)
if(TOR_PROGRAM)
  add_subdirectory(harness)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()
if(TOR_DEVELOP)
  enable_testing()
  add_subdirectory(fixtures/generator)
  add_subdirectory(tests)
endif()
