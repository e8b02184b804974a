lightloom_layer(SOURCES costs.cpp USES lightloom_fixed)
