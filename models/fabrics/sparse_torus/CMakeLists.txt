lightloom_layer(
  SOURCES
    torus_access.cpp torus_config.cpp torus_network.cpp
  USES lightloom_devices lightloom_planning)
