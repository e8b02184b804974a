lightloom_layer(USES lightloom_scenario)
lightloom_roll_call(lightloom_workloads workloads workload scenario::Registry lightloom/platforms/workloads/workloads.hpp)
