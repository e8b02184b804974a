# The installed tree, its CMake package, its pkg-config files, and the Debian package.
include(CMakePackageConfigHelpers)

get_property(layers GLOBAL PROPERTY LIGHTLOOM_TARGETS)
install(TARGETS ${layers} EXPORT LightloomTargets ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
foreach(header ${LIGHTLOOM_RELEASED_HEADERS})
  cmake_path(RELATIVE_PATH header BASE_DIRECTORY ${LIGHTLOOM_RELEASED_DIR}/lightloom)
  list(APPEND replaced_headers PATTERN ${header} EXCLUDE)
endforeach()
install(DIRECTORY kernels models platforms DESTINATION include/lightloom
  FILES_MATCHING REGEX "\\.(hpp|h|ld)$" REGEX "/platforms/(examples|report/html/page)$" EXCLUDE ${replaced_headers})
install(DIRECTORY ${LIGHTLOOM_RELEASED_DIR}/lightloom DESTINATION include)
install(DIRECTORY platforms/examples DESTINATION share/lightloom)
install(DIRECTORY docs DESTINATION share/doc/lightloom)
install(FILES README.md DESTINATION share/doc/lightloom)
install(FILES docs/reference/licences.md DESTINATION share/doc/lightloom RENAME copyright)

# The sources that a user's project compiles: for its firmware, and for its testbenches.
get_property(kernel_sources GLOBAL PROPERTY LIGHTLOOM_KERNEL_SOURCES)
install(DIRECTORY kernels DESTINATION share/lightloom FILES_MATCHING REGEX "\\.(cpp|ld)$")
set(support testbench/support)
install(FILES ${support}/conformance.cpp ${lightloom_testbench_sources} DESTINATION share/lightloom/testbench)
foreach(header assertions conformance fixture in_process own_process protocol_checker reports tapped_fabric tlm_modules)
  install(FILES ${support}/${header}.hpp DESTINATION include/lightloom/${support})
endforeach()

# All that needs Unicorn, which is under the GPL, is the component "emulator".
option(LIGHTLOOM_PACKAGE_EMULATOR "Put the emulator in the Debian package, whose program then links Unicorn (GPL)" OFF)
if(TARGET lightloom_emulator)
  install(TARGETS lightloom_emulator EXPORT LightloomEmulator ARCHIVE DESTINATION lib COMPONENT emulator)
  install(EXPORT LightloomEmulator NAMESPACE Lightloom:: DESTINATION lib/cmake/Lightloom COMPONENT emulator)
  install(DIRECTORY ${LIGHTLOOM_IMAGE_DIR} DESTINATION share/lightloom COMPONENT emulator)
endif()
if(TARGET lightloom_without_emulator)
  install(TARGETS lightloom DESTINATION bin COMPONENT emulator)
  install(TARGETS lightloom_without_emulator DESTINATION bin COMPONENT without_emulator EXCLUDE_FROM_ALL)
elseif(TARGET lightloom)
  install(TARGETS lightloom DESTINATION bin)
endif()

install(EXPORT LightloomTargets NAMESPACE Lightloom:: DESTINATION lib/cmake/Lightloom)
configure_file(${CMAKE_CURRENT_LIST_DIR}/LightloomConfig.cmake.in LightloomConfig.cmake @ONLY)
write_basic_package_version_file(LightloomConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/LightloomConfig.cmake ${PROJECT_BINARY_DIR}/LightloomConfigVersion.cmake
  scripts/cmake/firmware.cmake scripts/cmake/systemc.cmake scripts/cmake/testbench.cmake DESTINATION lib/cmake/Lightloom)

function(lightloom_pkg_config name groups requires libraries)
  foreach(group ${groups})
    get_target_property(members ${group} INTERFACE_LINK_LIBRARIES)
    list(FILTER members INCLUDE REGEX "^lightloom_")
    foreach(member ${members})
      get_target_property(type ${member} TYPE)
      if(type STREQUAL "STATIC_LIBRARY")
        string(APPEND archives " -l${member}")
      endif()
    endforeach()
  endforeach()
  find_library(systemc systemc HINTS ${LIGHTLOOM_SYSTEMC_INCLUDE_DIR}/.. PATH_SUFFIXES lib lib64 lib-linux64 NO_CACHE)
  cmake_path(GET systemc PARENT_PATH systemc_folder)
  file(CONFIGURE OUTPUT ${name}.pc @ONLY CONTENT [[
prefix=${pcfiledir}/../..

Name: @name@
Description: @PROJECT_DESCRIPTION@
Version: @PROJECT_VERSION@
Requires: @requires@
Cflags: -I${prefix}/include -I@LIGHTLOOM_SYSTEMC_INCLUDE_DIR@ -DSC_CPLUSPLUS=@LIGHTLOOM_SYSTEMC_STANDARD@
Libs: -L${prefix}/lib -Wl,--start-group@archives@ -Wl,--end-group @libraries@ -L@systemc_folder@ -lsystemc
]])
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION lib/pkgconfig)
endfunction()
lightloom_pkg_config(lightloom-models "lightloom_kernels;lightloom_models" "" "")
lightloom_pkg_config(lightloom "lightloom_kernels;lightloom_models;lightloom_platforms"
  "fmt tomlplusplus icu-uc expat" "-lcsv -lboost_iostreams")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT Lightloom)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libsystemc-dev, libboost-dev, libfmt-dev, libtomlplusplus-dev, libicu-dev, \
libexpat1-dev, libboost-iostreams-dev, libcsv-dev, graphviz, pkg-config")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libboost-test-dev, gcc-arm-none-eabi, libstdc++-arm-none-eabi-dev, libnewlib-arm-none-eabi")
  set(program_component without_emulator)
  if(LIGHTLOOM_PACKAGE_EMULATOR)
    set(program_component emulator)
  endif()
  set(CPACK_INSTALL_CMAKE_PROJECTS
    ${PROJECT_BINARY_DIR} Lightloom Unspecified / ${PROJECT_BINARY_DIR} Lightloom ${program_component} /)
  include(CPack)
endif()
