cmake_minimum_required(VERSION 3.25)
project(own_processor CXX)

if(NOT TARGET Lightloom::platforms)
  find_package(Lightloom REQUIRED)
endif()

add_executable(own_processor main.cpp)
target_link_libraries(own_processor PRIVATE Lightloom::platforms)
target_compile_features(own_processor PRIVATE cxx_std_17)
target_compile_definitions(own_processor PRIVATE SCENARIO="${CMAKE_CURRENT_SOURCE_DIR}/all_to_all.toml")

enable_testing()
add_test(NAME own_processor COMMAND own_processor)
