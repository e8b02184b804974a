lightloom_layer(USES lightloom_devices lightloom_planning PRIVATE fmt::fmt-header-only)
