lightloom_layer(USES lightloom_core lightloom_rt PRIVATE fmt::fmt-header-only)
