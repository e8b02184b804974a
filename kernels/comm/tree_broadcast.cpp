#include "lightloom/kernels/comm/tree_broadcast.hpp"

#include <bit>

namespace lightloom::comm {

rt::Routine tree_broadcast(Messenger& messenger, std::uint32_t root, std::span<std::byte> data) {
  const std::uint32_t nodes = messenger.nodes();
  const std::uint32_t rank = (messenger.node() + nodes - root) % nodes;
  const std::uint32_t subtree = rank == 0 ? std::bit_ceil(nodes) : 1U << std::countr_zero(rank);
  messenger.task().charge(messenger.task().costs().loop);
  if (rank != 0) co_await messenger.receive((root + rank - subtree) % nodes, data);
  // One child at a time, largest subtree first: concurrent sends share the transmitter and all end late.
  for (std::uint32_t step = subtree / 2; step > 0; step /= 2) {
    if (rank + step < nodes) co_await messenger.send((root + rank + step) % nodes, data);
  }
}

}  // namespace lightloom::comm
