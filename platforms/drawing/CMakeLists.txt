lightloom_layer(NOT_PERFORMANCE_CRITICAL
  SOURCES graph_drawing.cpp network_shapes.cpp topology_drawing.cpp USES lightloom_scenario)
