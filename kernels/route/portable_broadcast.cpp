#include "lightloom/kernels/route/portable_broadcast.hpp"

#include "lightloom/kernels/comm/pipelined_broadcast.hpp"
#include "lightloom/kernels/comm/tree_broadcast.hpp"

namespace lightloom::route {

rt::Routine portable_broadcast(rt::Task& task) {
  const auto& job = task.memory().job<PortableJob>();
  comm::Messenger messenger(task);
  if (job.children == 0) {
    co_await comm::tree_broadcast(messenger, job.peer, job.row(task, 0));
  } else {
    co_await comm::pipelined_broadcast(messenger, job.peer, job.row(task, 0), job.children, job.chunks);
  }
}

}  // namespace lightloom::route
