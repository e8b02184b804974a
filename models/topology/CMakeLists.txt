lightloom_layer(PRIVATE Boost::headers fmt::fmt-header-only)
