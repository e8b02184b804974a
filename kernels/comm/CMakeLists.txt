lightloom_layer(USES lightloom_rt)
