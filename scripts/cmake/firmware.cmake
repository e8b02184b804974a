# lightloom_add_firmware(NAME KERNEL function HEADER file [SOURCES files...] [INCLUDE_DIRECTORIES folders...]
#                        [OPTIONS compiler options...] [OUTPUT_DIRECTORY folder] [BOARD node|mps2-an385]
#                        [LINK_OPTIONS linker options...])
# Cross-compiles a kernel for a node's Cortex-M3, as NAME.elf. Lightloom's build and its installed package both use
# this. Each sets the global properties LIGHTLOOM_KERNEL_DIR, LIGHTLOOM_KERNEL_SOURCES and LIGHTLOOM_KERNEL_INCLUDES.
include_guard(GLOBAL)

find_program(LIGHTLOOM_ARM_CXX arm-none-eabi-g++)
find_program(LIGHTLOOM_ARM_AR arm-none-eabi-ar)

# Sets `objects` in the caller.
function(lightloom_cross_compile folder board sources options)
  set(port lightloom/kernels/ports/cortex_m)
  # GCC 12 does not mark a co_await as a statement, so GDB could otherwise not stop at one.
  set(debug -g -gno-statement-frontiers)
  get_property(includes GLOBAL PROPERTY LIGHTLOOM_KERNEL_INCLUDES)
  list(TRANSFORM includes PREPEND -I)
  file(MAKE_DIRECTORY ${folder})
  set(objects "")
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM stem)
    list(LENGTH objects index)
    set(object ${folder}/${stem}_${index}.o)
    add_custom_command(OUTPUT ${object} DEPENDS ${source} DEPFILE ${object}.d VERBATIM
      COMMAND ${LIGHTLOOM_ARM_CXX} -mcpu=cortex-m3 -mthumb -std=c++20 ${debug} -DNDEBUG -ffreestanding -fno-exceptions
        -fno-rtti -fno-threadsafe-statics -ffunction-sections -fdata-sections -Wno-psabi --specs=nano.specs
        "-DLIGHTLOOM_PORT_HEADER=<${port}/port.hpp>" "-DLIGHTLOOM_BOARD_HEADER=<${port}/boards/${board}.hpp>"
        ${options} ${includes}
        -MD -MF ${object}.d -c ${source} -o ${object})
    list(APPEND objects ${object})
  endforeach()
  return(PROPAGATE objects)
endfunction()

# The executive, the drivers and the start-up code, compiled once for all of a project's images for one board.
function(lightloom_add_firmware_runtime target folder board)
  get_property(kernels GLOBAL PROPERTY LIGHTLOOM_KERNEL_DIR)
  get_property(sources GLOBAL PROPERTY LIGHTLOOM_KERNEL_SOURCES)
  list(TRANSFORM sources PREPEND ${kernels}/)
  lightloom_cross_compile(${folder} ${board} "${sources}" -Os)
  add_custom_command(OUTPUT ${folder}/libruntime.a DEPENDS ${objects} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E rm -f ${folder}/libruntime.a
    COMMAND ${LIGHTLOOM_ARM_AR} rcs ${folder}/libruntime.a ${objects})
  add_custom_target(${target} DEPENDS ${folder}/libruntime.a)
endfunction()

function(lightloom_add_firmware name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "KERNEL;HEADER;OUTPUT_DIRECTORY;BOARD"
    "SOURCES;INCLUDE_DIRECTORIES;OPTIONS;LINK_OPTIONS")
  if(NOT ARG_KERNEL OR NOT ARG_HEADER OR ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: lightloom_add_firmware(NAME KERNEL function HEADER file [SOURCES files...])")
  endif()
  if(NOT LIGHTLOOM_ARM_CXX)
    message(FATAL_ERROR "lightloom_add_firmware needs arm-none-eabi-g++. On Debian, install gcc-arm-none-eabi "
      "libstdc++-arm-none-eabi-dev libnewlib-arm-none-eabi.")
  endif()
  set(board node)
  if(ARG_BOARD)
    string(REPLACE - _ board ${ARG_BOARD})
  endif()
  set(runtime_target lightloom_runtime_${board})
  set(runtime ${CMAKE_BINARY_DIR}/${runtime_target})
  if(NOT TARGET ${runtime_target})
    lightloom_add_firmware_runtime(${runtime_target} ${runtime}.dir ${board})
  endif()

  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name}.dir)
  file(CONFIGURE OUTPUT ${folder}/entry.cpp @ONLY CONTENT [[
#include "@ARG_HEADER@"
#include "lightloom/kernels/ports/cortex_m/board.hpp"

const lightloom::cortex_m::Firmware lightloom::cortex_m::firmware{"@name@", ::@ARG_KERNEL@};
]])
  foreach(include . ${ARG_INCLUDE_DIRECTORIES})
    cmake_path(ABSOLUTE_PATH include)
    list(APPEND ARG_OPTIONS -I${include})
  endforeach()
  # At -Os, a loop inside a coroutine keeps its variables in memory, and takes up to half as long again.
  lightloom_cross_compile(${folder} ${board} "${folder}/entry.cpp;${ARG_SOURCES}" "-O2;${ARG_OPTIONS}")

  get_property(kernels GLOBAL PROPERTY LIGHTLOOM_KERNEL_DIR)
  set(script ${kernels}/ports/cortex_m/node.ld)
  cmake_path(APPEND CMAKE_CURRENT_BINARY_DIR ${ARG_OUTPUT_DIRECTORY} ${name}.elf OUTPUT_VARIABLE image)
  cmake_path(GET image PARENT_PATH image_folder)
  file(MAKE_DIRECTORY ${image_folder})
  add_custom_command(OUTPUT ${image} DEPENDS ${objects} ${script} ${runtime}.dir/libruntime.a VERBATIM
    COMMAND ${LIGHTLOOM_ARM_CXX} -mcpu=cortex-m3 -mthumb -nostdlib -Wl,--gc-sections -T${script} ${objects}
      ${ARG_LINK_OPTIONS} -Wl,--start-group ${runtime}.dir/libruntime.a -lc_nano -lm -lgcc -Wl,--end-group -o ${image})
  add_custom_target(${name} ALL DEPENDS ${image})
  add_dependencies(${name} ${runtime_target})
endfunction()
