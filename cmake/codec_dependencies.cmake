# Debian 12 ships no CMake package for libdeflate or liblz4.
find_package(fmt REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(torcodec_c_libraries REQUIRED IMPORTED_TARGET GLOBAL
  libdeflate liblz4 libzstd icu-uc>=71 libcmark-gfm)
# libcmark-gfm.pc lists its two libraries in an order that a static link cannot use, unless they repeat.
target_link_libraries(PkgConfig::torcodec_c_libraries INTERFACE ${torcodec_c_libraries_LINK_LIBRARIES})
