lightloom_layer(
  SOURCES
    crosspoint.cpp laser_bank.cpp light.cpp light_socket.cpp packet_link_socket.cpp packet_router.cpp
    receiver_bank.cpp smart_pixel_array.cpp smart_pixel_pool.cpp smart_pixel_store.cpp star_coupler.cpp
    torus_router.cpp
  USES lightloom_core)
