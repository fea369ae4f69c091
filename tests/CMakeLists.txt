find_package(GTest REQUIRED)
find_package(ZLIB REQUIRED)
find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)

add_library(torfuzz STATIC fuzz/targets.cpp fuzz/generated_page.cpp fuzz/model.cpp
  fuzz/model_pages.cpp)
tor_configure(torfuzz)
target_link_libraries(torfuzz PUBLIC torharness torfixtures PRIVATE ZLIB::ZLIB)
if(TOR_FUZZ)
  tor_program(tor-fuzz "torfuzz;-fsanitize=fuzzer" fuzz/main.cpp)
else()
  # Compiled in every build, so that it cannot rot.
  add_library(tor-fuzz OBJECT fuzz/main.cpp)
  tor_configure(tor-fuzz)
endif()

# Tests sit beside the code that they test. Those of all formats, or of the whole program, are here.
tor_glob(tests tests ${PROJECT_SOURCE_DIR}/codec ${PROJECT_SOURCE_DIR}/harness ${CMAKE_CURRENT_SOURCE_DIR})
tor_glob(support code ${CMAKE_CURRENT_SOURCE_DIR}/support)
tor_program(tor-tests "torfuzz;GTest::gmock_main;ZLIB::ZLIB;${RAPIDCHECK_LIBRARY}" ${tests} ${support})
# Optimising the tests themselves would double the time of a clean build.
target_compile_options(tor-tests PRIVATE -O0 -g0)
# The linker keeps the first copy of each template that it meets, so the optimised libraries go first.
target_link_options(tor-tests PRIVATE
  "LINKER:--whole-archive,$<TARGET_FILE:torcodec>,$<TARGET_FILE:torharness>,$<TARGET_FILE:torfixtures>,--no-whole-archive")
target_compile_definitions(tor-tests PRIVATE TOR_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  TOR_BINARY_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(tor-tests tor inject-faults)

add_library(inject-faults MODULE faults/inject.cpp)
tor_configure(inject-faults)
target_compile_options(inject-faults PRIVATE -fno-sanitize=all)
target_link_options(inject-faults PRIVATE -fno-sanitize=all)
set_target_properties(inject-faults PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Most tests take less time than the program needs to start, so each process runs a share of them.
set(shards 32)
foreach(shard RANGE 1 ${shards})
  math(EXPR index "${shard} - 1")
  add_test(NAME shard-${shard} COMMAND tor-tests)
  set_tests_properties(shard-${shard} PROPERTIES TIMEOUT 1200
    ENVIRONMENT "RC_PARAMS=seed=21;GTEST_TOTAL_SHARDS=${shards};GTEST_SHARD_INDEX=${index}")
endforeach()

# Compiled here too, so that the warnings and the linter see it.
add_library(library-user OBJECT library_user/count_rows.cpp)
tor_configure(library-user)
