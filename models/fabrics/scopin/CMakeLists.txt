lightloom_layer(
  SOURCES
    fibre_torus.cpp scopin_access.cpp scopin_config.cpp scopin_csma.cpp scopin_failures.cpp scopin_network.cpp
    scopin_reservation.cpp
  USES lightloom_devices lightloom_planning)
