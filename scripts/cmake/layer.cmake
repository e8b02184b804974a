# Headers sit beside their sources; these links give them their installed names in the build tree.
set(LIGHTLOOM_INCLUDE_DIR ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${LIGHTLOOM_INCLUDE_DIR}/lightloom)
foreach(folder kernels models platforms testbench)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${LIGHTLOOM_INCLUDE_DIR}/lightloom/${folder} SYMBOLIC)
endforeach()

find_program(LIGHTLOOM_CCACHE ccache)

function(lightloom_compile_options target)
  set_target_properties(${target} PROPERTIES CXX_STANDARD 20 CXX_EXTENSIONS OFF LIGHTLOOM_INTERNAL ON)
  if(LIGHTLOOM_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # ccache needs these two settings to work with precompiled headers.
    set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER
      ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros ${LIGHTLOOM_CCACHE})
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>)
  endif()
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 reports an overlap that cannot happen inside std::string's operator+.
    target_compile_options(${target} PRIVATE -Wno-restrict)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_UNITY_BUILD)
    # This warning is for headers, which GCC takes every source of a unity build to be.
    target_compile_options(${target} PRIVATE -Wno-subobject-linkage)
    # A large unit compiles faster if GCC collects its garbage less often.
    target_compile_options(${target} PRIVATE --param=ggc-min-heapsize=524288)
  endif()
endfunction()

# Parsing the libraries' headers takes much of a unity build, so it is done once. Other builds go without, and so show
# whether each file has the includes that it needs.
function(lightloom_use_common_headers target)
  if(NOT CMAKE_UNITY_BUILD OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    return()
  endif()
  if(NOT TARGET lightloom_common_headers)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/common_headers.cpp CONTENT "")
    add_library(lightloom_common_headers OBJECT ${PROJECT_BINARY_DIR}/common_headers.cpp)
    lightloom_compile_options(lightloom_common_headers)
    target_link_libraries(lightloom_common_headers PRIVATE lightloom_systemc Boost::headers fmt::fmt)
    target_precompile_headers(lightloom_common_headers PRIVATE
      <algorithm> <cmath> <deque> <filesystem> <functional> <map> <memory> <numeric> <optional> <ranges> <set> <span>
      <variant> <systemc> <tlm> <tlm_utils/simple_target_socket.h> <boost/circular_buffer.hpp> <fmt/core.h>)
  endif()
  target_precompile_headers(${target} REUSE_FROM lightloom_common_headers)
  target_compile_definitions(${target} PRIVATE $<TARGET_PROPERTY:lightloom_common_headers,COMPILE_DEFINITIONS>)
  target_include_directories(${target} SYSTEM PRIVATE ${LIGHTLOOM_SYSTEMC_INCLUDE_DIR})
endfunction()

# Installs the target, and names it Lightloom::NAME there and here.
function(lightloom_export target name)
  add_library(Lightloom::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY LIGHTLOOM_TARGETS ${target})
endfunction()

# lightloom_layer([SOURCES files...] [USES targets...] [PRIVATE targets...] [NOT_PERFORMANCE_CRITICAL])
# Makes the library lightloom_<this folder's name>. One that no simulation spends time in is optimised less.
function(lightloom_layer)
  cmake_parse_arguments(ARG "NOT_PERFORMANCE_CRITICAL" "" "SOURCES;USES;PRIVATE" ${ARGN})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  if(ARG_SOURCES)
    add_library(lightloom_${name} STATIC ${ARG_SOURCES})
    lightloom_compile_options(lightloom_${name})
    # Users of the installed library need none of the header-only libraries.
    list(TRANSFORM ARG_PRIVATE REPLACE "^(Boost::headers|nlohmann_json::.*|CLI11::.*)$" "$<BUILD_INTERFACE:\\1>")
    target_link_libraries(lightloom_${name} PRIVATE ${ARG_PRIVATE})
    if(NOT name STREQUAL "support" AND TARGET fmt::fmt)
      lightloom_use_common_headers(lightloom_${name})
    endif()
    if(ARG_NOT_PERFORMANCE_CRITICAL AND CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT CMAKE_CXX_FLAGS_RELEASE MATCHES "-O[0g]")
      target_compile_options(lightloom_${name} PRIVATE -O1)
    endif()
    if(TARGET fmt::fmt)
      target_include_directories(lightloom_${name} SYSTEM PRIVATE $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
    endif()
    set(scope PUBLIC)
  else()
    add_library(lightloom_${name} INTERFACE)
    set(scope INTERFACE)
  endif()
  # Only other projects see the released names, so Lightloom's own code cannot use them.
  target_include_directories(lightloom_${name} ${scope}
    $<BUILD_INTERFACE:$<$<NOT:$<BOOL:$<TARGET_PROPERTY:LIGHTLOOM_INTERNAL>>>:${LIGHTLOOM_RELEASED_DIR}>>
    $<BUILD_INTERFACE:${LIGHTLOOM_INCLUDE_DIR}>)
  target_link_libraries(lightloom_${name} ${scope} ${ARG_USES})
  lightloom_export(lightloom_${name} ${name})
endfunction()

# lightloom_layers(GROUP FOLDERS...) adds the layers, and the target lightloom_GROUP that links them all.
function(lightloom_layers group)
  add_library(lightloom_${group} INTERFACE)
  foreach(folder ${ARGN})
    add_subdirectory(${folder})
    cmake_path(GET folder FILENAME name)
    target_link_libraries(lightloom_${group} INTERFACE lightloom_${name})
  endforeach()
endfunction()
