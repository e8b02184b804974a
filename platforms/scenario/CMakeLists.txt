find_package(tomlplusplus REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_library(LIGHTLOOM_LIBCSV csv REQUIRED)
lightloom_layer(USES lightloom_models lightloom_kernels fmt::fmt PRIVATE tomlplusplus::tomlplusplus ICU::uc ${LIGHTLOOM_LIBCSV})
