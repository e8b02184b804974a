lightloom_layer(USES lightloom_comm)
