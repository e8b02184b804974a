# Headers sit beside their sources; these links give them their installed names in the build tree.
set(LIGHTLOOM_INCLUDE_DIR ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${LIGHTLOOM_INCLUDE_DIR}/lightloom)
foreach(folder kernels models platforms testbench)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${LIGHTLOOM_INCLUDE_DIR}/lightloom/${folder} SYMBOLIC)
endforeach()

function(lightloom_compile_options target)
  set_target_properties(${target} PROPERTIES CXX_STANDARD 20 CXX_EXTENSIONS OFF)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 reports an overlap that cannot happen inside std::string's operator+.
    target_compile_options(${target} PRIVATE -Wno-restrict)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_UNITY_BUILD)
    # This warning is for headers, which GCC takes every source of a unity build to be.
    target_compile_options(${target} PRIVATE -Wno-subobject-linkage)
  endif()
endfunction()

# Installs the target, and names it Lightloom::NAME there and here.
function(lightloom_export target name)
  add_library(Lightloom::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY LIGHTLOOM_TARGETS ${target})
endfunction()

# lightloom_layer([USES targets...] [PRIVATE targets...])
# Makes the library lightloom_<this folder's name> from the sources in this folder.
function(lightloom_layer)
  cmake_parse_arguments(ARG "" "" "USES;PRIVATE" ${ARGN})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  if(sources)
    add_library(lightloom_${name} STATIC ${sources})
    lightloom_compile_options(lightloom_${name})
    # Users of the installed library need none of the libraries that are only headers.
    list(TRANSFORM ARG_PRIVATE REPLACE "^(Boost::headers|nlohmann_json::.*|fmt::fmt-header-only)$" "$<BUILD_INTERFACE:\\1>")
    target_link_libraries(lightloom_${name} PRIVATE ${ARG_PRIVATE})
    set(scope PUBLIC)
  else()
    add_library(lightloom_${name} INTERFACE)
    set(scope INTERFACE)
  endif()
  target_include_directories(lightloom_${name} ${scope} $<BUILD_INTERFACE:${LIGHTLOOM_INCLUDE_DIR}>)
  target_link_libraries(lightloom_${name} ${scope} ${ARG_USES})
  target_link_libraries(lightloom_${layer_group} INTERFACE lightloom_${name})
  lightloom_export(lightloom_${name} ${name})
endfunction()

# Adds the layers below this folder, and the target lightloom_<layer_group> that links them all.
function(lightloom_layers layer_group)
  add_library(lightloom_${layer_group} INTERFACE)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt fabrics/*/CMakeLists.txt)
  if(NOT LIGHTLOOM_PROGRAM)
    list(FILTER lists EXCLUDE REGEX "/cli/CMakeLists.txt$")
  endif()
  foreach(list ${lists})
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# lightloom_roll_call(TARGET NAMESPACE KIND TYPE HEADER)
# Each file NAME_KIND.cpp of this folder defines add_NAME_KIND(TYPE&). This writes add_KINDs(TYPE&), which calls
# them all, so that a new fabric, workload or command touches only its own files.
function(lightloom_roll_call target namespace kind type header)
  file(GLOB members CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_${kind}.cpp)
  list(TRANSFORM members REPLACE "(.*)\\.cpp" "void add_\\1(${type}&)" OUTPUT_VARIABLE declarations)
  list(TRANSFORM members REPLACE "(.*)\\.cpp" "add_\\1(all)" OUTPUT_VARIABLE calls)
  file(CONFIGURE OUTPUT all_${kind}s.cpp @ONLY CONTENT [[
#include "@header@"
namespace lightloom::@namespace@ {
@declarations@;
void add_@kind@s(@type@& all) { @calls@; }
}
]])
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/all_${kind}s.cpp)
endfunction()
