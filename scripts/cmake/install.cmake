# The installed tree, its CMake package, its pkg-config files, and the Debian package.
include(CMakePackageConfigHelpers)

get_property(layers GLOBAL PROPERTY LIGHTLOOM_TARGETS)
install(TARGETS ${layers} EXPORT LightloomTargets ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
install(DIRECTORY kernels models platforms DESTINATION include/lightloom
  FILES_MATCHING REGEX "\\.(hpp|h|ld)$" REGEX "/platforms/(cli|examples)$" EXCLUDE)
install(DIRECTORY platforms/examples DESTINATION share/lightloom)
install(DIRECTORY docs DESTINATION share/doc/lightloom)
install(FILES README.md DESTINATION share/doc/lightloom)
if(TARGET lightloom)
  set_target_properties(lightloom PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS lightloom DESTINATION bin)
endif()

install(EXPORT LightloomTargets NAMESPACE Lightloom:: DESTINATION lib/cmake/Lightloom)
configure_file(${CMAKE_CURRENT_LIST_DIR}/LightloomConfig.cmake.in LightloomConfig.cmake @ONLY)
write_basic_package_version_file(LightloomConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/LightloomConfig.cmake ${PROJECT_BINARY_DIR}/LightloomConfigVersion.cmake
  ${CMAKE_CURRENT_LIST_DIR}/systemc.cmake DESTINATION lib/cmake/Lightloom)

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
  "fmt tomlplusplus icu-uc expat libcgraph" -lcsv)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT Lightloom)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libsystemc-dev, libboost-dev, libfmt-dev, libtomlplusplus-dev, libicu-dev, \
libexpat1-dev, libcsv-dev, libgraphviz-dev, graphviz, pkg-config")
  include(CPack)
endif()
