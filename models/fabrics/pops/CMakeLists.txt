lightloom_layer(
  SOURCES
    pops_access.cpp pops_network.cpp pops_reservation.cpp pops_tdma.cpp
  USES lightloom_devices lightloom_planning)
