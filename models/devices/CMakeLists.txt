lightloom_layer(USES lightloom_core PRIVATE fmt::fmt-header-only)
