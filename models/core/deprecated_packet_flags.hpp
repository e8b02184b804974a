#pragma once

/// Declares a word, overlaid with the three flags of release 0.1.0's PacketHeader at the bytes that
/// BufferFlag uses on a little-endian host. They stay real bools, so that code can still bind a reference to
/// one.
#define LIGHTLOOM_WITH_RELEASED_PACKET_FLAGS(...)                                                 \
  __extension__ union {                                                                           \
    __VA_ARGS__;                                                                                  \
    struct {                                                                                      \
      [[deprecated("use has_flag and set_flag of node_buffer.hpp")]] bool staged, may_hold, held; \
    };                                                                                            \
  }
