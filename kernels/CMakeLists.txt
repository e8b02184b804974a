lightloom_layers(kernels)
