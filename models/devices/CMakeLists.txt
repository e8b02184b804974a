lightloom_layer(
  SOURCES
    amplifier.cpp buffer_credit_socket.cpp control_port.cpp crosspoint.cpp device_socket.cpp fibre.cpp laser_bank.cpp
    laser_bank_core.cpp light.cpp light_socket.cpp multiplexer.cpp optical_parts.cpp packet_link_socket.cpp
    packet_router.cpp packet_router_core.cpp patch_panel.cpp photoreceiver.cpp receiver_bank.cpp receiver_bank_core.cpp
    smart_pixel_array.cpp smart_pixel_pool.cpp smart_pixel_store.cpp star_coupler.cpp star_coupler_core.cpp
    torus_links.cpp torus_router.cpp torus_router_core.cpp
  USES lightloom_core)
