find_package(tomlplusplus REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(EXPAT REQUIRED)
find_library(LIGHTLOOM_LIBCSV csv REQUIRED)
lightloom_layer(
  SOURCES
    csv_file.cpp csv_parser.cpp data_table.cpp failure_script.cpp graphviz.cpp key.cpp memory.cpp registry.cpp
    phase.cpp result.cpp scenario.cpp settings.cpp spelling.cpp status_line.cpp
    text.cpp text_decoder.cpp text_lines.cpp topology_anynet.cpp topology_builder.cpp topology_dot.cpp
    topology_edge_list.cpp topology_graphml.cpp topology_matrix.cpp topology_source.cpp usage.cpp value.cpp xml_elements.cpp
    released/released.cpp
  USES lightloom_models lightloom_kernels fmt::fmt
  PRIVATE tomlplusplus::tomlplusplus ICU::uc EXPAT::EXPAT
    $<BUILD_INTERFACE:${LIGHTLOOM_LIBCSV}> $<INSTALL_INTERFACE:csv>)
