#pragma once

#include "lightloom/kernels/comm/messenger.hpp"

namespace lightloom::comm {

/// Copies the root's `data` to every node along a binomial tree. Every node must call it.
rt::Routine tree_broadcast(Messenger& messenger, std::uint32_t root, std::span<std::byte> data);

}  // namespace lightloom::comm
