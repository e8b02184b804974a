lightloom_layer(NOT_PERFORMANCE_CRITICAL
  SOURCES
    budget_command.cpp calibrate_command.cpp compare_command.cpp list_command.cpp main.cpp memory_guard.cpp
    run_command.cpp run_timeout.cpp sweep_command.cpp synth_command.cpp tables_command.cpp topology_command.cpp
    validate_command.cpp
  USES lightloom_platforms
  PRIVATE CLI11::CLI11)
target_compile_definitions(lightloom_cli PRIVATE LIGHTLOOM_VERSION="${PROJECT_VERSION}")
target_compile_features(lightloom_cli INTERFACE cxx_std_20)
if(NOT LIGHTLOOM_PROGRAM)
  set_target_properties(lightloom_cli PROPERTIES EXCLUDE_FROM_ALL $<NOT:$<BOOL:${LIGHTLOOM_INSTALL}>>)
  return()
endif()

function(lightloom_program target folder)
  add_executable(${target} program.cpp)
  lightloom_compile_options(${target})
  lightloom_use_common_headers(${target})
  target_link_libraries(${target} PRIVATE lightloom_cli)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME lightloom RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder} INSTALL_RPATH_USE_LINK_PATH ON)
endfunction()

lightloom_program(lightloom bin)
if(TARGET lightloom_emulator)
  target_link_libraries(lightloom PRIVATE lightloom_emulator)
  # The same program without Unicorn, which is the one that the Debian package holds by default.
  lightloom_program(lightloom_without_emulator without_emulator)
  add_dependencies(lightloom lightloom_images lightloom_without_emulator)
endif()
