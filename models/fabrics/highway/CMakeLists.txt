lightloom_layer(
  SOURCES
    highway_config.cpp highway_network.cpp switched_cluster.cpp
  USES lightloom_devices lightloom_planning)
