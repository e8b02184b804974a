#pragma once

/// Declares a byte array, overlaid with the three flags of release 0.1.0's PacketHeader in the order of
/// BufferFlag. They stay real bools, so that code can still bind a reference to one.
#define LIGHTLOOM_WITH_RELEASED_PACKET_FLAGS(...)                                                 \
  __extension__ union {                                                                           \
    __VA_ARGS__;                                                                                  \
    struct {                                                                                      \
      [[deprecated("use has_flag and set_flag of node_buffer.hpp")]] bool staged, may_hold, held; \
    };                                                                                            \
  }
