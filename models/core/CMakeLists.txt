lightloom_layer(
  SOURCES
    bit_errors.cpp call_queue.cpp context.cpp failures.cpp histogram.cpp packet.cpp random.cpp relayed_fabric.cpp
    slot_timing.cpp time_scale.cpp timing_wheel.cpp wheel_process.cpp
  USES lightloom_optics lightloom_systemc Boost::headers)
