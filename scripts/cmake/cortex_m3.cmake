# node.cpu=cortex-m3: the library lightloom_emulator, and the firmware images that it runs.
# Unicorn is under the GPL, so this is no layer: it is not installed, and only the program and its tests link it.
find_package(PkgConfig REQUIRED)
pkg_check_modules(Unicorn QUIET IMPORTED_TARGET GLOBAL unicorn>=2.0.1)
# Debian packages the cross compiler's C++ headers and C library apart from it.
execute_process(COMMAND arm-none-eabi-g++ -mcpu=cortex-m3 -std=c++20 -xc++ -E -include span -include cstring /dev/null
  RESULT_VARIABLE cross_compiler_status OUTPUT_QUIET ERROR_QUIET)
execute_process(COMMAND arm-none-eabi-g++ -mcpu=cortex-m3 -print-file-name=libc_nano.a
  OUTPUT_VARIABLE cross_library ERROR_QUIET)

set(has_cortex_m3_tools OFF)
if(Unicorn_FOUND AND cross_compiler_status EQUAL 0 AND IS_ABSOLUTE "${cross_library}")
  set(has_cortex_m3_tools ON)
endif()
if(has_cortex_m3_tools AND PROJECT_IS_TOP_LEVEL)
  option(LIGHTLOOM_CORTEX_M3 "Link Unicorn (GPL) into the program, for node.cpu=cortex-m3" ON)
endif()
if(NOT LIGHTLOOM_CORTEX_M3)
  message(STATUS "Without node.cpu=cortex-m3, which needs Unicorn, arm-none-eabi-g++ and LIGHTLOOM_CORTEX_M3")
  return()
endif()
if(NOT has_cortex_m3_tools)
  message(FATAL_ERROR "LIGHTLOOM_CORTEX_M3 needs Unicorn 2 and the Arm cross compiler. On Debian, install libunicorn-dev "
    "gcc-arm-none-eabi libstdc++-arm-none-eabi-dev libnewlib-arm-none-eabi.")
endif()

file(GLOB emulator_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/models/node/cortex_m/*.cpp)
add_library(lightloom_emulator STATIC ${emulator_sources})
lightloom_compile_options(lightloom_emulator)
target_link_libraries(lightloom_emulator PUBLIC lightloom_node PRIVATE PkgConfig::Unicorn fmt::fmt)
target_compile_definitions(lightloom_emulator INTERFACE LIGHTLOOM_CORTEX_M3)

# The program looks for the images at this place beside its bin/, in the build tree as when installed.
set(images share/lightloom/firmware)
include(ExternalProject)
ExternalProject_Add(lightloom_images
  SOURCE_DIR ${PROJECT_SOURCE_DIR}
  PREFIX ${PROJECT_BINARY_DIR}/cortex-m3
  BINARY_DIR ${PROJECT_BINARY_DIR}/cortex-m3/build
  # Flags that the environment holds are for the host.
  CONFIGURE_COMMAND ${CMAKE_COMMAND} -E env --unset=CXXFLAGS --unset=LDFLAGS
    ${CMAKE_COMMAND} -S <SOURCE_DIR> -B <BINARY_DIR> -G ${CMAKE_GENERATOR} --log-level=WARNING
    --toolchain ${PROJECT_SOURCE_DIR}/kernels/ports/cortex_m/toolchain.cmake
    -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM} -DCMAKE_BUILD_TYPE=MinSizeRel -DLIGHTLOOM_FIRMWARE=ON
    -DLIGHTLOOM_TESTS=${LIGHTLOOM_TESTS} -DLIGHTLOOM_IMAGE_DIR=${PROJECT_BINARY_DIR}/${images}
  BUILD_COMMAND ${CMAKE_COMMAND} --build <BINARY_DIR> --config MinSizeRel
  BUILD_ALWAYS ON
  LOG_BUILD ON
  LOG_OUTPUT_ON_FAILURE ON
  INSTALL_COMMAND "")

target_link_libraries(lightloom PRIVATE lightloom_emulator)
add_dependencies(lightloom lightloom_images)
if(NOT DEFINED LIGHTLOOM_INSTALL OR LIGHTLOOM_INSTALL)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/${images}/ DESTINATION ${images})
endif()
