find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(spdlog REQUIRED)
find_package(simdjson REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(CLI11 REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(tomlplusplus REQUIRED IMPORTED_TARGET tomlplusplus)
# Its own CMake build, which the Windows program uses, installs no pkg-config file.
find_path(yaml_headers yaml.h REQUIRED)
find_library(yaml_library yaml REQUIRED)
find_path(csv_headers csv.h REQUIRED)
find_library(csv_library csv REQUIRED)

set(build_info ${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp)
add_custom_target(build_info BYPRODUCTS ${build_info} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
          -DOUTPUT=${build_info} -P ${PROJECT_SOURCE_DIR}/cmake/build_info.cmake)

set(viewer_dir ${CMAKE_CURRENT_SOURCE_DIR}/jobs/show)
set(embed ${PROJECT_SOURCE_DIR}/cmake/embed_viewer.cmake)
set(viewer ${CMAKE_CURRENT_BINARY_DIR}/viewer_files.cpp)
add_custom_command(OUTPUT ${viewer} VERBATIM
  DEPENDS ${viewer_dir}/viewer.html ${viewer_dir}/viewer.css ${viewer_dir}/viewer.js ${embed}
  COMMAND ${CMAKE_COMMAND} -DVIEWER_DIR=${viewer_dir} -DOUTPUT=${viewer} -P ${embed})

set(licences ${CMAKE_CURRENT_BINARY_DIR}/licences.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${TOR_LICENCES})
file(READ ${TOR_LICENCES} text)
file(CONFIGURE OUTPUT ${licences} @ONLY CONTENT [[
#include "harness/cli/licences.hpp"

const char tor::cli::licences[] = R"tor_text(@text@)tor_text";
]])
set_source_files_properties(${licences} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)

tor_glob(sources code ${CMAKE_CURRENT_SOURCE_DIR})
list(FILTER sources EXCLUDE REGEX "/harness/(bench/|manual/|cli/main\\.cpp$)")
if(TOR_FUZZ)
  # No fuzz target reaches these, and they take half the time of a build.
  list(FILTER sources EXCLUDE REGEX "/harness/(jobs|cli)/")
endif()
if(WIN32)
  list(FILTER sources EXCLUDE REGEX "/os/posix_[^/]*$")
else()
  list(FILTER sources EXCLUDE REGEX "/os/windows_[^/]*$")
endif()
add_library(torharness STATIC ${sources} ${build_info} ${viewer} ${licences})
tor_configure(torharness)
target_link_libraries(torharness PUBLIC torcodec Threads::Threads
  PRIVATE OpenSSL::Crypto spdlog::spdlog simdjson::simdjson SQLite::SQLite3 CLI11::CLI11
          PkgConfig::utf8proc PkgConfig::tomlplusplus ${yaml_library} ${csv_library})
target_include_directories(torharness SYSTEM PRIVATE ${yaml_headers} ${csv_headers})
# CLI11 takes long to compile and nothing else in its folder needs it.
set_source_files_properties(cli/arguments.cpp PROPERTIES UNITY_GROUP cli11)

if(WIN32)
  # The macros of windows.h must reach no other code.
  list(FILTER sources INCLUDE REGEX "/os/windows_[^/]*$")
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP windows)
  target_compile_definitions(torharness PRIVATE _WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN)
  target_link_libraries(torharness PRIVATE ws2_32 crypt32)
  # Layers are decoded by recursion, and --max-depth is bounded for a stack of Linux's size.
  target_link_options(torharness PUBLIC LINKER:--stack,8388608 LINKER:--no-insert-timestamp)
endif()

tor_program(tor torharness cli/main.cpp)
tor_program(tor-manual torharness manual/main.cpp)

if(TOR_DEVELOP)
  find_package(benchmark REQUIRED)
  tor_glob(sources code ${CMAKE_CURRENT_SOURCE_DIR}/bench)
  tor_program(tor-bench "torharness;benchmark::benchmark" ${sources})
  set_target_properties(tor-bench PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
