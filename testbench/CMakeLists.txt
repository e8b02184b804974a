find_package(Boost 1.74 REQUIRED COMPONENTS unit_test_framework filesystem)

# The tests' own code does little of the work, and is slow to optimise and to instrument. ASan still watches its pointers.
function(lightloom_test_options target)
  lightloom_compile_options(${target})
  target_compile_options(${target} PRIVATE -O0 -fno-sanitize=null,alignment,vptr,pointer-overflow,object-size)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(lightloom_test_support STATIC ${sources})
lightloom_test_options(lightloom_test_support)
target_link_libraries(lightloom_test_support
  PUBLIC lightloom_platforms Boost::unit_test_framework
  PRIVATE Boost::filesystem)
target_compile_definitions(lightloom_test_support
  PUBLIC BOOST_TEST_DYN_LINK BOOST_TEST_NO_MAIN
  PRIVATE LIGHTLOOM_PROGRAM="$<TARGET_FILE:lightloom>" LIGHTLOOM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

file(CONFIGURE OUTPUT headers.cpp CONTENT "")
add_library(lightloom_test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/headers.cpp)
lightloom_test_options(lightloom_test_headers)
target_link_libraries(lightloom_test_headers PRIVATE lightloom_test_support)
target_precompile_headers(lightloom_test_headers PRIVATE
  <algorithm> <filesystem> <functional> <map> <ranges> <systemc> <tlm> <boost/test/unit_test.hpp> <fmt/core.h>)

# Each folder that holds files NAME_test.cpp is one program, test_<folder>, and each case is one CTest test.
file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM tests REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
if(NOT TARGET lightloom_emulator)
  list(REMOVE_ITEM folders models/node)
endif()
foreach(folder ${folders})
  string(REPLACE "/" "_" program test_${folder})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${program} ${sources})
  lightloom_test_options(${program})
  if(CMAKE_UNITY_BUILD)
    target_precompile_headers(${program} REUSE_FROM lightloom_test_headers)
  endif()
  target_link_libraries(${program} PRIVATE lightloom_test_support)
  add_dependencies(${program} lightloom)
  string(APPEND discovery "add_cases_of(\"$<TARGET_FILE:${program}>\")\n")
endforeach()
target_compile_definitions(test_compatibility PRIVATE LIGHTLOOM_INCLUDE_DIR="${LIGHTLOOM_INCLUDE_DIR}")
if(TARGET test_models_node)
  target_link_libraries(test_models_node PRIVATE lightloom_emulator)
  target_compile_definitions(test_models_node PRIVATE LIGHTLOOM_BUILD_DIR="${PROJECT_BINARY_DIR}")
endif()

add_subdirectory(bench)

file(GENERATE OUTPUT cases.cmake CONTENT "include(\"${CMAKE_CURRENT_SOURCE_DIR}/support/discover.cmake\")\n${discovery}")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/cases.cmake)
