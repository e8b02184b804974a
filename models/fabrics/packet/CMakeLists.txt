lightloom_layer(USES lightloom_devices lightloom_planning lightloom_topology PRIVATE fmt::fmt-header-only)
