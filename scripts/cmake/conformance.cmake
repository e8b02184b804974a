# Lightloom::conformance: the Boost.Test suite that every fabric must pass, with its sc_main. It is compiled as part of
# the program that links it. The caller sets lightloom_conformance_dir to the folder of its sources.
find_package(Boost 1.74 QUIET GLOBAL COMPONENTS unit_test_framework)
if(TARGET Boost::unit_test_framework AND NOT TARGET Lightloom::conformance)
  add_library(Lightloom::conformance INTERFACE IMPORTED GLOBAL)
  target_sources(Lightloom::conformance INTERFACE ${lightloom_conformance_dir}/conformance.cpp
    ${lightloom_conformance_dir}/in_process.cpp ${lightloom_conformance_dir}/test_main.cpp)
  target_link_libraries(Lightloom::conformance INTERFACE Lightloom::platforms Boost::unit_test_framework)
  target_compile_definitions(Lightloom::conformance INTERFACE BOOST_TEST_DYN_LINK BOOST_TEST_NO_MAIN)
  target_compile_features(Lightloom::conformance INTERFACE cxx_std_20)
endif()
