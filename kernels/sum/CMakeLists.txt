lightloom_layer(
  SOURCES
    partial_sums.cpp portable_prefix_sum.cpp portable_sum.cpp scheduled_prefix_sum.cpp scheduled_sum.cpp
  USES lightloom_comm)
