lightloom_layer(PRIVATE Boost::headers)
