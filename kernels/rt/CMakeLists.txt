lightloom_layer(
  SOURCES arena.cpp compute.cpp event.cpp executive.cpp routine.cpp timeout.cpp timers.cpp user_interrupts.cpp
  USES lightloom_hal)
