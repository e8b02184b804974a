#include "lightloom/kernels/route/portable_all_to_all.hpp"

#include "lightloom/kernels/comm/messenger.hpp"

namespace lightloom::route {

rt::Routine portable_all_to_all(rt::Task& task) {
  const auto& job = task.memory().job<PortableJob>();
  comm::Messenger messenger(task);
  const std::uint32_t node = messenger.node();
  const std::uint32_t nodes = messenger.nodes();
  // Each shift is a permutation, and a post waits only for earlier shifts, so queue depth 1 is enough.
  for (std::uint32_t shift = 1; shift < nodes; ++shift) {
    const std::uint32_t source = (node + nodes - shift) % nodes;
    const std::uint32_t destination = (node + shift) % nodes;
    task.charge(task.costs().loop / 2);
    co_await messenger.post_receive(source, job.row(task, nodes + source));
    co_await messenger.post_send(destination, job.row(task, destination));
  }
  job.copy_row(task, node, nodes + node);
  co_await messenger.flush();
}

}  // namespace lightloom::route
