lightloom_layer(SOURCES graph_drawing.cpp topology_drawing.cpp USES lightloom_scenario)
