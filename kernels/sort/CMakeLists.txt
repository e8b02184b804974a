lightloom_layer(SOURCES bitonic.cpp regular_sampling.cpp USES lightloom_comm)
if(LIGHTLOOM_FIRMWARE)
  # The sort and the BSP library need 64-bit division and memcpy, so these must follow them on the link line.
  target_link_libraries(lightloom_sort PUBLIC c_nano gcc)
  target_link_libraries(lightloom_comm PUBLIC c_nano gcc)
endif()
