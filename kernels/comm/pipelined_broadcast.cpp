#include "lightloom/kernels/comm/pipelined_broadcast.hpp"

#include <algorithm>

namespace lightloom::comm {

rt::Routine pipelined_broadcast(Messenger& messenger, std::uint32_t root, std::span<std::byte> data,
                                std::uint32_t children, std::uint32_t chunks) {
  const std::uint32_t nodes = messenger.nodes();
  const std::uint32_t rank = (messenger.node() + nodes - root) % nodes;
  const std::uint32_t first_child = rank * children + 1;
  const std::uint32_t end_child = std::min(first_child + children, nodes);
  const auto bytes = static_cast<std::uint32_t>(data.size());
  for (std::uint32_t index = 0; !data.empty(); ++index) {
    const std::span<std::byte> chunk = data.first(bytes / chunks + (index < bytes % chunks ? 1 : 0));
    data = data.subspan(chunk.size());
    messenger.task().charge(messenger.task().costs().loop);
    if (rank != 0) co_await messenger.receive((root + (rank - 1) / children) % nodes, chunk);
    for (std::uint32_t child = first_child; child < end_child; ++child)
      co_await messenger.post_send((root + child) % nodes, chunk);
  }
  co_await messenger.flush();
}

}  // namespace lightloom::comm
