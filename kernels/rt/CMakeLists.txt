lightloom_layer(USES lightloom_hal)
