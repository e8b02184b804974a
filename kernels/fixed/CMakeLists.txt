lightloom_layer()
