lightloom_layers(platforms scenario drawing workloads systems debug report explore embed validation)
target_compile_features(lightloom_platforms INTERFACE cxx_std_17)
lightloom_export(lightloom_platforms platforms)

# A project that only embeds the models need not have CLI11.
if(LIGHTLOOM_PROGRAM)
  set(required REQUIRED)
endif()
find_package(CLI11 QUIET ${required})
if(CLI11_FOUND)
  add_subdirectory(cli)
endif()
