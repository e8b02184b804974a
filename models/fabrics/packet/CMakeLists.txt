lightloom_layer(
  SOURCES
    active_routes.cpp adaptive_routing.cpp dragonfly_routing.cpp grid_routing.cpp injector.cpp link_models.cpp
    packet_config.cpp packet_network.cpp packet_rerouting.cpp port_map.cpp routing.cpp switch_bank.cpp table_routing.cpp
    valiant_routing.cpp
  USES lightloom_devices lightloom_planning lightloom_topology)
