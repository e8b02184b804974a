#pragma once

#include "lightloom/platforms/scenario/fabric_design.hpp"
#include "lightloom/platforms/scenario/registry.hpp"
#include "lightloom/platforms/scenario/workload.hpp"

namespace lightloom::workloads {

void add_all_reduce_workload(scenario::Registry& all);
void add_all_to_all_workload(scenario::Registry& all);
void add_broadcast_workload(scenario::Registry& all);
void add_collective_workload(scenario::Registry& all);
void add_periodic_workload(scenario::Registry& all);
void add_permute_workload(scenario::Registry& all);
void add_prefix_sum_workload(scenario::Registry& all);
void add_replay_workload(scenario::Registry& all);
void add_shared_memory_workload(scenario::Registry& all);
void add_sort_workload(scenario::Registry& all);
void add_sum_workload(scenario::Registry& all);
void add_traffic_workload(scenario::Registry& all);

inline void add_workloads(scenario::Registry& all) {
  for (const auto add :
       {add_all_reduce_workload, add_all_to_all_workload, add_broadcast_workload, add_collective_workload,
        add_periodic_workload, add_permute_workload, add_prefix_sum_workload, add_replay_workload,
        add_shared_memory_workload, add_sort_workload, add_sum_workload, add_traffic_workload})
    add(all);
}

}  // namespace lightloom::workloads
