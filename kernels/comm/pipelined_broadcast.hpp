#pragma once

#include "lightloom/kernels/comm/messenger.hpp"

namespace lightloom::comm {

/// Sends the root's data down a tree in which each node has `children` children: 1 makes a chain. A node
/// forwards each of the `chunks` chunks while it receives the next.
rt::Routine pipelined_broadcast(Messenger& messenger, std::uint32_t root, std::span<std::byte> data,
                                std::uint32_t children, std::uint32_t chunks);

}  // namespace lightloom::comm
