cmake_minimum_required(VERSION 3.25)
project(extension CXX)

if(NOT TARGET Lightloom::cli)
  find_package(Lightloom REQUIRED COMPONENTS cli conformance)
endif()

add_library(extension_parts fir.cpp fir_workload.cpp registry.cpp)
target_link_libraries(extension_parts PUBLIC Lightloom::cli)

add_executable(extension main.cpp)
target_link_libraries(extension PRIVATE extension_parts)

add_executable(extension_conformance conformance.cpp)
target_link_libraries(extension_conformance PRIVATE extension_parts Lightloom::conformance)

enable_testing()
add_test(NAME conformance COMMAND extension_conformance)

# expect(NAME PATTERN ARGUMENTS...) runs the program, whose output must match the pattern.
function(expect name pattern)
  add_test(NAME ${name} COMMAND extension ${ARGN})
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}")
endfunction()

set(bus ${CMAKE_CURRENT_SOURCE_DIR}/bus.toml)
expect(kernel "on a shared bus, 6 nodes: ok, data verified" run ${bus} --report fir.html)
expect(sweep "2 +ok.*4 +ok.*8 +ok" sweep ${bus} --vary fabric.stations=2,4,8 --out sweep)
expect(routing "ok, data verified.*o1turn routing"
  run fabric.kind=packet fabric.topology=mesh:4x4 fabric.routing=o1turn workload.kind=fir)
expect(pattern "ok, data verified.* 600 delivered"
  run ${bus} workload.kind=traffic workload.pattern=pairs workload.messages=100)
expect(schedule "ok, data verified.* 15 counted"
  run fabric.kind=pops fabric.d=4 fabric.g=4 workload.kind=broadcast workload.algorithm=chain)

# The emulator links Unicorn, which is under the GPL. Without it, the kernel runs only as native code.
if(TARGET Lightloom::emulator)
  target_link_libraries(extension PRIVATE Lightloom::emulator)
  lightloom_add_firmware(fir_image KERNEL fir::kernel HEADER fir.hpp SOURCES fir.cpp)
  expect(firmware "ok, data verified" run ${bus} node.cpu=cortex-m3 node.firmware=fir_image.elf)
  add_test(NAME calibrated COMMAND extension calibrate ${bus} workload.block=2000 node.firmware=fir_image.elf)
endif()
