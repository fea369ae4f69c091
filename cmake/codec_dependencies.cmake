# Debian 12 ships no CMake package for libdeflate or liblz4.
find_package(fmt REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
# Folders are searched in this order, so ICU comes first: the one-file program has its own build of it.
pkg_check_modules(torcodec_c_libraries REQUIRED IMPORTED_TARGET GLOBAL
  icu-uc>=71 libdeflate liblz4 libzstd libcmark-gfm)
# libcmark-gfm.pc lists its two libraries in an order that a static link cannot use, unless they repeat.
target_link_libraries(PkgConfig::torcodec_c_libraries INTERFACE ${torcodec_c_libraries_LINK_LIBRARIES})
