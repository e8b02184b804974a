lightloom_layers(models)
