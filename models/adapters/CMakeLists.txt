lightloom_layer(USES lightloom_node PRIVATE fmt::fmt-header-only)
