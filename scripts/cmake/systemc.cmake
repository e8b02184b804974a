# Defines lightloom_systemc: the SystemC library, with the C++ standard that it was built with.
find_package(PkgConfig REQUIRED)
pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET GLOBAL systemc)

# SystemC names its standard in a symbol, so only the matching SC_CPLUSPLUS links.
include(CheckCXXSourceCompiles)
block(PROPAGATE systemc_standard)
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_REQUIRED_QUIET ON)
  set(CMAKE_REQUIRED_LIBRARIES PkgConfig::SystemC)
  foreach(standard 201703L 202002L 201402L 201103L)
    set(CMAKE_REQUIRED_DEFINITIONS -DSC_CPLUSPLUS=${standard})
    check_cxx_source_compiles("#include <systemc>\nint sc_main(int, char**) { return 0; }"
      LIGHTLOOM_SYSTEMC_LINKS_AS_${standard})
    if(LIGHTLOOM_SYSTEMC_LINKS_AS_${standard})
      set(systemc_standard ${standard})
      break()
    endif()
  endforeach()
endblock()
if(NOT systemc_standard)
  message(FATAL_ERROR "SystemC ${SystemC_VERSION} does not link with C++20 code. Rebuild it with -DCMAKE_CXX_STANDARD=17.")
endif()
message(STATUS "SystemC ${SystemC_VERSION} from pkg-config, built as C++ ${systemc_standard}")

add_library(lightloom_systemc INTERFACE)
target_link_libraries(lightloom_systemc INTERFACE PkgConfig::SystemC)
target_compile_definitions(lightloom_systemc INTERFACE SC_CPLUSPLUS=${systemc_standard})
