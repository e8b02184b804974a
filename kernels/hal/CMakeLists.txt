lightloom_layer(USES lightloom_fixed)
