# Debian 12 ships no CMake package for libdeflate or liblz4.
find_package(fmt REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(torcodec_c_libraries REQUIRED IMPORTED_TARGET GLOBAL libdeflate liblz4
                  md4c-html md4c)
