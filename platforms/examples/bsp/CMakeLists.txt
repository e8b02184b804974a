cmake_minimum_required(VERSION 3.25)
project(bsp CXX)

if(NOT TARGET Lightloom::cli)
  find_package(Lightloom REQUIRED COMPONENTS cli)
endif()

add_executable(dot_product dot_product.cpp kernel.cpp)
target_link_libraries(dot_product PRIVATE Lightloom::cli)

enable_testing()
add_test(NAME dot_product_on_highway COMMAND dot_product run workload.kind=dot-product fabric.kind=highway fabric.nodes=16)
add_test(NAME dot_product_on_pops COMMAND dot_product run workload.kind=dot-product fabric.kind=pops fabric.d=4 fabric.g=4)

if(TARGET Lightloom::emulator)
  target_link_libraries(dot_product PRIVATE Lightloom::emulator)
  lightloom_add_firmware(dot_image KERNEL dot::kernel HEADER kernel.hpp SOURCES kernel.cpp)
  foreach(items 1000 200000)
    add_test(NAME dot_product_calibrated_on_${items} COMMAND dot_product calibrate workload.kind=dot-product
      workload.items=${items} fabric.kind=pops fabric.d=4 fabric.g=4 node.firmware=dot_image.elf)
  endforeach()
endif()
