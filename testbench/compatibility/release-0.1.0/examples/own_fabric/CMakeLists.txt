cmake_minimum_required(VERSION 3.25)
project(own_fabric CXX)

if(NOT TARGET Lightloom::platforms)
  find_package(Lightloom REQUIRED)
endif()

add_executable(own_fabric main.cpp)
target_link_libraries(own_fabric PRIVATE Lightloom::platforms)
target_compile_features(own_fabric PRIVATE cxx_std_20)
target_compile_definitions(own_fabric PRIVATE SCENARIO="${CMAKE_CURRENT_SOURCE_DIR}/bus.toml")

enable_testing()
add_test(NAME own_fabric COMMAND own_fabric)
