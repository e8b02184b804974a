find_package(Boost 1.74 REQUIRED COMPONENTS unit_test_framework filesystem iostreams)

# The tests' own code does little of the work, and is slow to optimise.
function(lightloom_test_options target)
  lightloom_compile_options(${target})
  target_compile_options(${target} PRIVATE -O0)
endfunction()

add_library(lightloom_test_support STATIC
  ${lightloom_testbench_sources} support/confined.cpp support/conformance.cpp support/program.cpp support/trace.cpp
  support/trace_files.cpp)
lightloom_test_options(lightloom_test_support)
target_link_libraries(lightloom_test_support
  PUBLIC lightloom_platforms Boost::unit_test_framework
  PRIVATE Boost::filesystem Boost::iostreams)
target_include_directories(lightloom_test_support SYSTEM PRIVATE ${LIGHTLOOM_PROTOZERO_DIR})
target_compile_definitions(lightloom_test_support
  PUBLIC BOOST_TEST_DYN_LINK BOOST_TEST_NO_MAIN
  PRIVATE LIGHTLOOM_PROGRAM="$<TARGET_FILE:lightloom>" LIGHTLOOM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

file(CONFIGURE OUTPUT headers.cpp CONTENT "")
add_library(lightloom_test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/headers.cpp)
lightloom_test_options(lightloom_test_headers)
target_link_libraries(lightloom_test_headers PRIVATE lightloom_test_support)
target_precompile_headers(lightloom_test_headers PRIVATE
  <algorithm> <filesystem> <functional> <map> <ranges> <systemc> <tlm> <boost/test/unit_test.hpp> <fmt/core.h>)

# lightloom_tests(FOLDER SOURCES...) makes the program test_<folder>. Each of its cases is one CTest test.
macro(lightloom_tests folder)
  string(REPLACE "/" "_" program test_${folder})
  set(sources ${ARGN})
  list(TRANSFORM sources PREPEND ${folder}/)
  add_executable(${program} ${sources})
  lightloom_test_options(${program})
  if(CMAKE_UNITY_BUILD)
    target_precompile_headers(${program} REUSE_FROM lightloom_test_headers)
  endif()
  target_link_libraries(${program} PRIVATE lightloom_test_support)
  add_dependencies(${program} lightloom)
  string(APPEND discovery "add_cases_of(\"$<TARGET_FILE:${program}>\")\n")
endmacro()

lightloom_tests(compatibility interface_test.cpp stored_files_test.cpp)
lightloom_tests(kernels executive_test.cpp fixed_test.cpp)
lightloom_tests(models core_test.cpp optics_test.cpp pops_conformance_test.cpp pops_faults_test.cpp star_test.cpp)
lightloom_tests(models/adapters c_headers_test.cpp embedded_outputs_test.cpp interconnect_test.cpp
  loosely_timed_test.cpp peripheral_test.cpp random_tlm_test.cpp)
lightloom_tests(models/devices assertions_test.cpp optical_power_test.cpp socket_rules_test.cpp wired_fabrics_test.cpp)
lightloom_tests(models/fabrics/highway bsp_test.cpp highway_closed_forms_test.cpp highway_conformance_test.cpp
  highway_fabric_test.cpp smart_pixel_array_test.cpp sort_test.cpp tutorial_test.cpp)
lightloom_tests(models/fabrics/link fec_test.cpp link_budget_test.cpp link_run_test.cpp parts_file_test.cpp
  yield_test.cpp)
lightloom_tests(models/fabrics/packet adaptive_routing_test.cpp booksim_test.cpp packet_conformance_test.cpp
  packet_devices_test.cpp packet_fabric_test.cpp packet_links_test.cpp reconfiguration_test.cpp routing_test.cpp)
lightloom_tests(models/fabrics/scopin bit_errors_test.cpp budget_test.cpp effect_test.cpp energy_test.cpp
  scopin_conformance_test.cpp scopin_test.cpp tunable_test.cpp)
lightloom_tests(models/fabrics/sparse_torus torus_all_to_all_test.cpp torus_budget_test.cpp torus_collectives_test.cpp
  torus_hardware_test.cpp torus_messages_test.cpp torus_planning_test.cpp)
lightloom_tests(models/planning switch_passes_test.cpp synth_command_test.cpp synthesis_test.cpp topology_files_test.cpp
  topology_test.cpp)
lightloom_tests(platforms data_file_test.cpp docs_test.cpp extension_test.cpp pops_sums_test.cpp program_test.cpp spelling_test.cpp
  traffic_test.cpp)
lightloom_tests(platforms/compare compare_test.cpp everywhere_test.cpp validate_test.cpp)
lightloom_tests(platforms/failures failure_script_test.cpp recovery_test.cpp)
lightloom_tests(platforms/long_runs growth_test.cpp progress_test.cpp shortcuts_test.cpp)
lightloom_tests(platforms/pages pages_test.cpp)
lightloom_tests(platforms/replay chakra_test.cpp netrace_test.cpp noxim_test.cpp record_test.cpp replay_test.cpp
  timeline_test.cpp)
lightloom_tests(platforms/robust bad_files_test.cpp bad_values_test.cpp budget_laws_test.cpp deadlock_test.cpp
  drawn_fabric.cpp file_draws.cpp limits_test.cpp outputs_test.cpp pasted_text_test.cpp property_test.cpp
  scenario_draws.cpp trace_limits_test.cpp traffic_laws_test.cpp value_draws.cpp)
lightloom_tests(platforms/size_only algorithms_test.cpp coarsening_test.cpp placement_test.cpp pod_study_test.cpp
  transfer_time_test.cpp)
lightloom_tests(platforms/sweep folder_test.cpp points_test.cpp slurm_test.cpp sweep_support.cpp)
lightloom_tests(platforms/verdicts bottleneck_test.cpp budget_test.cpp fairness_test.cpp saturation_test.cpp
  verification_test.cpp)
lightloom_tests(platforms/workloads collectives_test.cpp long_vectors_test.cpp pipelined_slots_test.cpp
  pops_schedules_test.cpp shared_memory_test.cpp)
target_link_libraries(test_platforms PRIVATE lightloom_cli)
find_library(LIGHTLOOM_LIBFEC fec REQUIRED)
target_link_libraries(test_models_fabrics_link PRIVATE ${LIGHTLOOM_LIBFEC})
target_compile_definitions(test_compatibility PRIVATE
  LIGHTLOOM_INCLUDE_DIR="${LIGHTLOOM_INCLUDE_DIR}" LIGHTLOOM_RELEASED_DIR="${LIGHTLOOM_RELEASED_DIR}")
if(TARGET lightloom_emulator)
  lightloom_tests(models/node calibration_test.cpp debugger_test.cpp firmware_faults_test.cpp firmware_test.cpp
    latency_test.cpp messaging_test.cpp periodic_test.cpp ports_test.cpp timing_test.cpp
    firmware/executive_suite.cpp firmware/loops.cpp firmware/messaging.cpp)
  # test_firmware(NAME SOURCE KERNEL [options of lightloom_add_firmware...])
  function(test_firmware name source kernel)
    cmake_path(REPLACE_EXTENSION source hpp OUTPUT_VARIABLE header)
    lightloom_add_firmware(${name} KERNEL lightloom::testbench::${kernel}
      HEADER models/node/firmware/${header} SOURCES models/node/firmware/${source} ${ARGN})
    add_dependencies(test_models_node ${name})
  endfunction()
  test_firmware(architecture architecture.cpp check_architecture)
  test_firmware(architecture_mps2 architecture.cpp check_architecture BOARD mps2-an385)
  test_firmware(executive_suite executive_suite.cpp check_executive)
  test_firmware(executive_suite_mps2 executive_suite.cpp check_executive BOARD mps2-an385)
  test_firmware(latency latency.cpp measure_latencies)
  test_firmware(loops loops.cpp run_loop)
  test_firmware(messaging messaging.cpp use_network)
  test_firmware(preemption preemption.cpp low)
  test_firmware(timing timing.cpp time_sequences)
  target_link_libraries(test_models_node PRIVATE lightloom_emulator)
  target_compile_definitions(test_models_node PRIVATE LIGHTLOOM_BUILD_DIR="${PROJECT_BINARY_DIR}")
endif()

add_subdirectory(bench)

file(GENERATE OUTPUT cases.cmake CONTENT "include(\"${CMAKE_CURRENT_SOURCE_DIR}/support/discover.cmake\")\n${discovery}")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/cases.cmake)
