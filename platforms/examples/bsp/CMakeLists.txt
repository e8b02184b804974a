cmake_minimum_required(VERSION 3.25)
project(bsp CXX)

if(NOT TARGET Lightloom::cli)
  find_package(Lightloom REQUIRED COMPONENTS cli)
endif()

add_executable(dot_product dot_product.cpp)
target_link_libraries(dot_product PRIVATE Lightloom::cli)

enable_testing()
add_test(NAME dot_product_on_highway COMMAND dot_product run workload.kind=dot-product fabric.kind=highway fabric.nodes=16)
add_test(NAME dot_product_on_pops COMMAND dot_product run workload.kind=dot-product fabric.kind=pops fabric.d=4 fabric.g=4)
