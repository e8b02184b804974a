#include "lightloom/kernels/route/portable_broadcast.hpp"

#include "lightloom/kernels/comm/tree_broadcast.hpp"

namespace lightloom::route {

rt::Routine portable_broadcast(rt::Task& task) {
  const auto& job = task.memory().job<PortableJob>();
  comm::Messenger messenger(task);
  co_await comm::tree_broadcast(messenger, job.peer, job.row(task, 0));
}

}  // namespace lightloom::route
