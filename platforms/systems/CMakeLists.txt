lightloom_layer(NOT_PERFORMANCE_CRITICAL
  SOURCES
    bottleneck_search.cpp budget.cpp budget_figures.cpp budget_findings.cpp built_in.cpp energy.cpp energy_keys.cpp
    expectations.cpp fault_figures.cpp fault_keys.cpp figures.cpp lane_counts.cpp lane_keys.cpp node_keys.cpp
    optics_keys.cpp parts_file.cpp presets.cpp
    run_limits.cpp run_plan.cpp simulate.cpp size_search.cpp slot_keys.cpp system.cpp transceiver_keys.cpp
    yield_figures.cpp
    fabrics/highway_drawing.cpp fabrics/highway_fabric.cpp
    fabrics/link_fabric.cpp
    fabrics/packet_drawing.cpp fabrics/packet_fabric.cpp fabrics/packet_failure_targets.cpp
    fabrics/packet_links.cpp fabrics/reconfiguration.cpp
    fabrics/pops_drawing.cpp fabrics/pops_fabric.cpp
    fabrics/scopin_drawing.cpp fabrics/scopin_fabric.cpp
    fabrics/sparse_torus_drawing.cpp fabrics/sparse_torus_fabric.cpp
  USES lightloom_workloads lightloom_drawing)
