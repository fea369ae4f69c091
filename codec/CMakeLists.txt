include(${PROJECT_SOURCE_DIR}/cmake/codec_dependencies.cmake)
# Only headers, and only sources include them, so users of the installed library need none.
# Its CMake package differs between versions, and conda-forge leaves it out.
find_path(utf8_headers utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/formats/*.md)
set(embed ${PROJECT_SOURCE_DIR}/cmake/embed_pages.cmake)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/built_in_pages.cpp)
add_custom_command(OUTPUT ${embedded} DEPENDS ${pages} ${embed} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DPAGES_DIR=${PROJECT_SOURCE_DIR}/docs/formats -DOUTPUT=${embedded}
          -P ${embed})
set_source_files_properties(${embedded} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)

tor_glob(sources code ${CMAKE_CURRENT_SOURCE_DIR})
add_library(torcodec STATIC ${sources} ${embedded})
add_library(torcodec::torcodec ALIAS torcodec)
tor_configure(torcodec)
set_target_properties(torcodec PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(torcodec PRIVATE -fno-semantic-interposition)
target_link_libraries(torcodec PUBLIC fmt::fmt PRIVATE ZLIB::ZLIB PkgConfig::torcodec_c_libraries)
target_include_directories(torcodec SYSTEM PRIVATE ${utf8_headers})
