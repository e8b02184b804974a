# Every header and namespace-scope name of release 0.1.0 that has changed. released_headers.cmake turns each row into
# a forwarding header or a deprecated alias. Renamed members are marked with models/support/deprecated.hpp.

# Includes that a header no longer needs, but its users may rely on
lightloom_released_includes(models/core/fabric.hpp models/core/node_buffer.hpp)
lightloom_released_includes(models/devices/smart_pixel_array.hpp models/core/fabric.hpp)
lightloom_released_code(models/core/time.hpp "#include <cmath>")
lightloom_released_code(models/node/node_memory.hpp "#include <ranges>")

# Headers
lightloom_moved_headers(models/planning models/planning/pops pops_compiler pops_permutation pops_pipelined_sums
  pops_prefix_sum pops_shape pops_spreading pops_sums pops_transpose_sums)
lightloom_moved_headers(models/planning models/planning/torus torus_bundles torus_compiler torus_packing
  torus_router_table torus_search torus_shape torus_steps)
lightloom_moved_headers(models/planning models/planning/switches alternating_trails port_clusters port_graph
  port_sharing switch_plan thesis_synthesis trail_packing)
lightloom_moved_headers(models/planning models/planning/analytic bsp_cost_model network_capacity)
lightloom_moved_headers(models/planning models/planning/scopin wavelength_plan)
lightloom_moved_headers(platforms/workloads platforms/workloads/collectives destinations row_movement scheduling
  summation totals)
lightloom_moved_headers(platforms/workloads platforms/workloads/bsp bsp_program)
lightloom_moved_headers(platforms/workloads platforms/workloads/shared_memory memory_program)
lightloom_moved_headers(platforms/workloads platforms/workloads/replay noxim_table replay_file replay_ids
  replay_reader replay_row replay_run)
lightloom_moved_headers(platforms/workloads platforms/workloads/traffic traffic_pattern traffic_runs traffic_sources)
lightloom_moved_headers(platforms/report platforms/drawing graph_drawing)
lightloom_moved_headers(platforms/report platforms/report/text budget_report catalogue comparison_report text_report
  text_table)
lightloom_moved_headers(platforms/report platforms/report/html fabric_drawing page_data pages run_page_writer
  usage_maps)
lightloom_moved_headers(platforms/report platforms/report/topology network_drawings synthesis_report topology_report)
lightloom_moved_headers(platforms/report platforms/report/traces pair_queues recorder timeline_writer trace_writer
  waveform_writer)
lightloom_moved_headers(platforms/report platforms/report/files staged_file)
lightloom_moved_headers(platforms/systems platforms/systems/fabrics reconfiguration)
lightloom_renamed_header(models/planning/torus_timetable.hpp models/planning/torus/torus_cyclic_schedule.hpp)
lightloom_renamed_header(platforms/workloads/replay_agenda.hpp platforms/workloads/replay/replay_scheduler.hpp)
lightloom_renamed_header(platforms/report/hop_tally.hpp platforms/report/html/hop_histogram.hpp)
lightloom_renamed_header(platforms/report/drafts.hpp platforms/report/files/temporary_files.hpp)
lightloom_renamed_header(models/adapters/courier.hpp models/adapters/message_transport.hpp)
lightloom_renamed_header(models/adapters/agenda.hpp models/adapters/event_queue.hpp)
lightloom_renamed_header(models/devices/credit_ledger.hpp models/devices/credit_counters.hpp)
lightloom_renamed_header(platforms/scenario/topology_draft.hpp platforms/scenario/topology_builder.hpp)
lightloom_renamed_header(platforms/explore/held_signals.hpp platforms/explore/blocked_signals.hpp)

# Names: the present header, the namespace, the released name and the present one
lightloom_renamed_type(models/adapters/message_transport.hpp adapters Courier MessageTransport)
lightloom_renamed_type(models/adapters/event_queue.hpp adapters Agenda EventQueue)
lightloom_renamed_type(models/devices/credit_counters.hpp devices CreditLedger CreditCounters)
lightloom_renamed_type(models/planning/torus/torus_cyclic_schedule.hpp planning TorusTimetable TorusCyclicSchedule)
lightloom_renamed_type(kernels/comm/bsp.hpp comm BspRoom BspBuffers)
lightloom_renamed_type(platforms/workloads/bsp/bsp_program.hpp workloads BspNeeds BspRequirements)
lightloom_renamed_type(platforms/workloads/replay/replay_scheduler.hpp workloads ReplayAgenda ReplayScheduler)
lightloom_renamed_type(platforms/report/html/hop_histogram.hpp report HopTally HopHistogram)
lightloom_renamed_type(platforms/scenario/topology_builder.hpp scenario TopologyDraft TopologyBuilder)
lightloom_renamed_type(platforms/explore/blocked_signals.hpp explore HeldSignals BlockedSignals)
lightloom_renamed_type(platforms/drawing/graph_drawing.hpp report GraphDrawing drawing::GraphDrawing)
lightloom_renamed_value(kernels/sort/regular_sampling.hpp sort most_received max_received)
lightloom_renamed_value(models/fabrics/packet/routing.hpp fabrics most_vcs max_vcs)
lightloom_renamed_value(models/topology/topology.hpp topology most_routers max_routers)
lightloom_renamed_value(models/topology/topology.hpp topology most_links max_links)
lightloom_renamed_value(platforms/explore/sweep.hpp explore most_sweep_runs max_sweep_runs)

# Functions
lightloom_released_code(models/planning/analytic/bsp_cost_model.hpp [=[namespace lightloom::planning {
[[deprecated("use max_nodes")]] inline auto most_nodes(const HighwayOptics& optics, double link_gbps) {
  return max_nodes(optics, link_gbps);
}}]=])
