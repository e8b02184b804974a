lightloom_layer(USES lightloom_hal PRIVATE Boost::headers fmt::fmt)
