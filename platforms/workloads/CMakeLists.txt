find_package(Boost 1.74 REQUIRED COMPONENTS iostreams)
find_path(LIGHTLOOM_PROTOZERO_DIR protozero/pbf_reader.hpp REQUIRED)
lightloom_layer(
  SOURCES
    checked_payload.cpp items.cpp
    bsp/bitonic_sort.cpp bsp/bsp_program.cpp bsp/sort_keys.cpp bsp/sort_workload.cpp
    collectives/all_reduce_workload.cpp collectives/all_to_all_workload.cpp collectives/broadcast_workload.cpp
    collectives/destinations.cpp collectives/permute_workload.cpp collectives/prefix_sum_workload.cpp
    collectives/row_movement.cpp collectives/scheduling.cpp collectives/sum_workload.cpp collectives/summation.cpp
    collectives/totals.cpp
    periodic/periodic_workload.cpp periodic/response_bounds.cpp periodic/task_set.cpp
    replay/noxim_table.cpp replay/replay_driver.cpp replay/replay_file.cpp replay/replay_ids.cpp
    replay/replay_reader.cpp replay/replay_run.cpp replay/replay_scheduler.cpp replay/replay_workload.cpp
    shared_memory/memory_program.cpp shared_memory/shared_memory_workload.cpp
    size_only/coarsening.cpp size_only/collective_rows.cpp size_only/collective_tuner.cpp
    size_only/collective_workload.cpp size_only/pilot_network.cpp size_only/placement.cpp size_only/placement_file.cpp
    size_only/size_only_keys.cpp size_only/size_only_run.cpp size_only/transfer_phases.cpp size_only/transfer_plan.cpp
    size_only/transfer_run.cpp
    traces/binary_file.cpp traces/chakra_matching.cpp traces/chakra_reader.cpp traces/chakra_rows.cpp
    traces/chakra_run.cpp traces/chakra_trace.cpp traces/netrace_file.cpp
    traffic/batch_traffic.cpp traffic/saturation.cpp traffic/steady_traffic.cpp traffic/traffic_pattern.cpp
    traffic/traffic_sources.cpp traffic/traffic_workload.cpp
  USES lightloom_scenario
  PRIVATE Boost::iostreams nlohmann_json::nlohmann_json)
target_include_directories(lightloom_workloads SYSTEM PRIVATE ${LIGHTLOOM_PROTOZERO_DIR})
