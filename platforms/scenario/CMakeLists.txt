find_package(tomlplusplus REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(EXPAT REQUIRED)
find_library(LIGHTLOOM_LIBCSV csv REQUIRED)
pkg_check_modules(Cgraph REQUIRED IMPORTED_TARGET GLOBAL libcgraph)
lightloom_layer(
  USES lightloom_models lightloom_kernels fmt::fmt
  PRIVATE tomlplusplus::tomlplusplus ICU::uc EXPAT::EXPAT PkgConfig::Cgraph ${LIGHTLOOM_LIBCSV})
