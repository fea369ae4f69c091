# Sets OUT to the C++ files below the folders that follow: their tests if KIND is "tests", else the rest.
function(tor_glob out kind)
  list(TRANSFORM ARGN APPEND "/*.cpp")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  if(kind STREQUAL "tests")
    list(FILTER files INCLUDE REGEX "_test\\.cpp$")
  else()
    list(FILTER files EXCLUDE REGEX "_test\\.cpp$")
  endif()
  set(${out} ${files} PARENT_SCOPE)
endfunction()

# Sets OUT to the unity file that a source in FOLDER goes into. That of its folder makes an edit quick
# to compile. A clean build and clang-tidy spend most of such a file's time on the standard headers,
# so with TOR_WIDE_UNITY several layers share one. Each job keeps its own.
function(tor_unity_group out target folder)
  if(NOT TOR_WIDE_UNITY)
    string(MAKE_C_IDENTIFIER ${folder} group)
  elseif(target STREQUAL "torcodec" AND folder MATCHES "^codec/(formats|layout)")
    set(group codec_${CMAKE_MATCH_1})
  elseif(target STREQUAL "torharness" AND folder MATCHES "^harness/(jobs/[a-z_]+|cli)")
    string(MAKE_C_IDENTIFIER ${CMAKE_MATCH_0} group)
  else()
    string(REGEX MATCH "^[a-z]+" group ${folder})
  endif()
  set(${out} ${group} PARENT_SCOPE)
endfunction()

# The settings that every target shares.
function(tor_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  if(TOR_DEVELOP OR TOR_STATIC)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror
      -Wno-sign-conversion -Wno-missing-field-initializers)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
      # g++ 12 raises these inside std::string and std::optional (GCC bugs 105329 and 80635).
      # The last is about unity files only.
      target_compile_options(${target} PRIVATE -Wno-restrict -Wno-maybe-uninitialized
        -Wno-subobject-linkage)
    else()
      # clang raises this inside libstdc++ 12's own std::stable_sort.
      target_compile_options(${target} PRIVATE -Wno-deprecated-declarations)
    endif()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${source} generated)
    if(NOT generated)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      tor_unity_group(group ${target} ${folder})
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# A program at the top of the build folder, from the sources that follow.
function(tor_program target libraries)
  add_executable(${target} ${ARGN})
  tor_configure(${target})
  target_link_libraries(${target} PRIVATE ${libraries})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()
