lightloom_layer(SOURCES periodic.cpp USES lightloom_sum)
