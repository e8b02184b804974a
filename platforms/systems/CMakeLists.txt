lightloom_layer(USES lightloom_workloads)
lightloom_roll_call(lightloom_systems systems fabric scenario::Registry lightloom/platforms/systems/built_in.hpp)
