# node.cpu=cortex-m3: the library Lightloom::emulator, and the firmware images that it runs. Unicorn is under the GPL,
# so no other library links this one.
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

# A program looks for the images here, beside its bin/, in the build tree as when installed.
set(images share/lightloom/firmware)
set(LIGHTLOOM_IMAGE_DIR ${PROJECT_BINARY_DIR}/${images} CACHE INTERNAL "")
add_subdirectory(kernels/ports/cortex_m)

set(sources cpu.cpp cpu_state.cpp firmware_devices.cpp firmware_processor.cpp instruction.cpp loader.cpp
  nvic.cpp pipeline.cpp semihosting.cpp sys_tick.cpp system_control.cpp)
list(TRANSFORM sources PREPEND models/node/cortex_m/)
add_library(lightloom_emulator STATIC ${sources})
add_library(Lightloom::emulator ALIAS lightloom_emulator)
set_target_properties(lightloom_emulator PROPERTIES EXPORT_NAME emulator)
lightloom_compile_options(lightloom_emulator)
lightloom_use_common_headers(lightloom_emulator)
target_link_libraries(lightloom_emulator PUBLIC lightloom_node PRIVATE PkgConfig::Unicorn fmt::fmt)
target_compile_definitions(lightloom_emulator INTERFACE
  LIGHTLOOM_CORTEX_M3
  $<BUILD_INTERFACE:LIGHTLOOM_IMAGE_DIR="${LIGHTLOOM_IMAGE_DIR}">
  $<INSTALL_INTERFACE:LIGHTLOOM_IMAGE_DIR="$<INSTALL_PREFIX>/${images}">)
