add_library(lightloom_cortex_m OBJECT startup.cpp)
lightloom_compile_options(lightloom_cortex_m)
target_link_libraries(lightloom_cortex_m PUBLIC lightloom_kernels)

set(LIGHTLOOM_IMAGE_DIR ${PROJECT_BINARY_DIR}/firmware CACHE PATH "Where the kernels' images go")

# Links `source`, which defines cortex_m::firmware, with the executive, as folder/NAME.elf.
function(lightloom_image name source folder)
  add_executable(${name} ${source})
  lightloom_compile_options(${name})
  set_target_properties(${name} PROPERTIES SUFFIX .elf RUNTIME_OUTPUT_DIRECTORY $<1:${folder}>)
  # The C library supplies only memcpy and its kin, and libgcc only integer division.
  target_link_libraries(${name} PRIVATE lightloom_cortex_m c_nano gcc)
  target_link_options(${name} PRIVATE -nostdlib -Wl,--gc-sections -T${CMAKE_CURRENT_SOURCE_DIR}/node.ld)
endfunction()

# The image of kernels/FOLDER/NAME.hpp's lightloom::FOLDER::NAME.
function(lightloom_firmware folder name)
  configure_file(entry.cpp.in ${name}_entry.cpp @ONLY)
  lightloom_image(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}_entry.cpp ${LIGHTLOOM_IMAGE_DIR})
endfunction()

# A header that declares a task body of its own name is a kernel.
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*/*.hpp)
foreach(header ${headers})
  string(REGEX MATCH "([a-z_]+)/([a-z_0-9]+)\\.hpp$" _ ${header})
  set(kernel ${CMAKE_MATCH_1} ${CMAKE_MATCH_2})
  file(STRINGS ${header} declaration REGEX "^rt::Routine ${CMAKE_MATCH_2}\\(rt::Task& task\\)")
  if(declaration)
    lightloom_firmware(${kernel})
  endif()
endforeach()

if(LIGHTLOOM_TESTS)
  lightloom_image(preemption ${PROJECT_SOURCE_DIR}/testbench/models/node/firmware/preemption.cpp ${PROJECT_BINARY_DIR})
endif()
