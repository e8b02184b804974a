lightloom_layer(USES lightloom_hal lightloom_topology PRIVATE Boost::headers fmt::fmt-header-only)
