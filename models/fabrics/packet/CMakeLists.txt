lightloom_layer(
  SOURCES
    dragonfly_routing.cpp grid_routing.cpp injector.cpp packet_config.cpp packet_network.cpp port_map.cpp routing.cpp
    switch_bank.cpp table_routing.cpp
  USES lightloom_devices lightloom_planning lightloom_topology)
