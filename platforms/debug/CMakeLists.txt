lightloom_layer(NOT_PERFORMANCE_CRITICAL
  SOURCES gdb_connection.cpp gdb_server.cpp gdb_system.cpp kernel_console.cpp
  USES lightloom_systems
  PRIVATE Boost::headers)
