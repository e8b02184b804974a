lightloom_layer(USES lightloom_optics lightloom_systemc Boost::headers PRIVATE fmt::fmt-header-only)
