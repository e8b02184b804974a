cmake_minimum_required(VERSION 3.25)
project(tlm_memories CXX)

if(NOT TARGET Lightloom::platforms)
  find_package(Lightloom REQUIRED)
endif()

add_executable(tlm_memories main.cpp)
target_link_libraries(tlm_memories PRIVATE Lightloom::platforms)
target_compile_features(tlm_memories PRIVATE cxx_std_17)

enable_testing()
add_test(NAME tlm_memories COMMAND tlm_memories)
