lightloom_layer(
  SOURCES
    console.cpp message_exchange.cpp message_service.cpp message_unit.cpp native_processor.cpp network_interface.cpp
    node_memory.cpp slot_clock.cpp slot_unit.cpp
    cortex_m/elf_image.cpp cortex_m/symbol_table.cpp
  USES lightloom_core lightloom_rt)
