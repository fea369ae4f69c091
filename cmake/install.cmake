include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/torcodec)
set(header_dir ${CMAKE_INSTALL_INCLUDEDIR}/torcodec)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
install(TARGETS torcodec EXPORT torcodec INCLUDES DESTINATION ${header_dir})
install(EXPORT torcodec NAMESPACE torcodec:: FILE torcodec-targets.cmake DESTINATION ${config_dir})

# The headers that the docs name, and then those that they include.
set(headers codec/codec.hpp codec/core/decoder.hpp codec/core/encoder.hpp codec/core/finding_log.hpp
            codec/core/format.hpp codec/core/probe.hpp codec/layout/record.hpp)
set(installed_headers)
while(headers)
  list(POP_FRONT headers header)
  if(header IN_LIST installed_headers)
    continue()
  endif()
  list(APPEND installed_headers ${header})
  get_filename_component(folder ${header} DIRECTORY)
  install(FILES ${header} DESTINATION ${header_dir}/${folder})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(STRINGS ${header} included REGEX "^#include \"codec/")
  list(TRANSFORM included REPLACE "^#include \"([^\"]+)\".*" "\\1")
  list(APPEND headers ${included})
endwhile()

write_basic_package_version_file(torcodec-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/torcodec-config.cmake cmake/codec_dependencies.cmake
              ${PROJECT_BINARY_DIR}/torcodec-config-version.cmake DESTINATION ${config_dir})
install(FILES LICENSE README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/torcodec)
install(FILES ${TOR_LICENCES} DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/torcodec RENAME copyright)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/torcodec)

# Installs the program, its man page and its completion under one name, as a component of that name.
function(tor_install_program name)
  set(made ${PROJECT_BINARY_DIR}/manual/${name})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/manual)
  add_custom_command(OUTPUT ${made}.1 ${made}.bash DEPENDS tor-manual
    COMMAND tor-manual man ${name} > ${made}.1
    COMMAND tor-manual bash ${name} > ${made}.bash)
  add_custom_target(manual-${name} ALL DEPENDS ${made}.1 ${made}.bash)
  install(PROGRAMS $<TARGET_FILE:tor> TYPE BIN RENAME ${name} COMPONENT ${name} ${ARGN})
  install(FILES ${made}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT ${name} ${ARGN})
  install(FILES ${made}.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
          RENAME ${name} COMPONENT ${name} ${ARGN})
endfunction()

if(NOT TOR_PROGRAM)
  return()
endif()
tor_install_program(tor)
# On Debian the Tor daemon owns the name, so the .deb takes this component instead.
tor_install_program(torcodec EXCLUDE_FROM_ALL)
add_custom_target(installable DEPENDS tor manual-tor manual-torcodec)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME torcodec)
set(CPACK_PACKAGE_VENDOR "The tor maintainers")
set(CPACK_PACKAGE_CONTACT "The tor maintainers")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/package_options.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The program is installed as torcodec. It is not the Tor daemon.")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "libfmt-dev, zlib1g-dev, libdeflate-dev, liblz4-dev, libzstd-dev, libicu-dev, libcmark-gfm-dev, libcmark-gfm-extensions-dev, pkgconf")
include(CPack)
