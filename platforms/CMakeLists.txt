lightloom_layers(platforms)
