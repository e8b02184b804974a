lightloom_layer(NOT_PERFORMANCE_CRITICAL
  SOURCES embed.cpp USES lightloom_report)
