lightloom_layer(SOURCES bsp.cpp messenger.cpp pipelined_broadcast.cpp table_runner.cpp tree_broadcast.cpp USES lightloom_rt)
