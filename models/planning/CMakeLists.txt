lightloom_layer(
  SOURCES
    edge_colouring.cpp schedule.cpp
    analytic/bsp_cost_model.cpp analytic/network_capacity.cpp
    pops/pops_compiler.cpp pops/pops_cyclic_sum.cpp pops/pops_greedy_sum.cpp pops/pops_permutation.cpp
    pops/pops_prefix_sum.cpp pops/pops_retiming.cpp pops/pops_ring.cpp pops/pops_spreading.cpp
    pops/pops_sums.cpp pops/pops_transpose_sums.cpp
    scopin/wavelength_plan.cpp
    switches/alternating_trails.cpp switches/port_clusters.cpp switches/port_graph.cpp switches/port_sharing.cpp
    switches/switch_plan.cpp switches/switch_synthesis.cpp switches/thesis_synthesis.cpp switches/trail_packing.cpp
    torus/torus_bundles.cpp torus/torus_collectives.cpp torus/torus_compiler.cpp torus/torus_cyclic_schedule.cpp
    torus/torus_packing.cpp torus/torus_search.cpp torus/torus_steps.cpp
  USES lightloom_hal lightloom_topology
  PRIVATE Boost::headers)
