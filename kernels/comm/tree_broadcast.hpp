#pragma once

#include "lightloom/kernels/comm/messenger.hpp"

namespace lightloom::comm {

/// Copies the root's `data` to every node's, down a binomial tree. Every node calls it.
rt::Routine tree_broadcast(Messenger& messenger, std::uint32_t root, std::span<std::byte> data);

}  // namespace lightloom::comm
