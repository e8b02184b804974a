lightloom_layer(SOURCES arena.cpp event.cpp executive.cpp routine.cpp USES lightloom_hal)
