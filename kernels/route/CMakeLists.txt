lightloom_layer(
  SOURCES
    portable_all_to_all.cpp portable_broadcast.cpp portable_permute.cpp scheduled_route.cpp shared_memory.cpp
  USES lightloom_comm)
