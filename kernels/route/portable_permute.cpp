#include "lightloom/kernels/route/portable_permute.hpp"

#include "lightloom/kernels/comm/messenger.hpp"

namespace lightloom::route {

rt::Routine portable_permute(rt::Task& task) {
  const auto& job = task.memory().job<PortableJob>();
  comm::Messenger messenger(task);
  if (job.peer == messenger.node()) {
    job.copy_row(task, 0, 1);
    co_return;
  }
  constexpr std::uint32_t tag = 0;
  co_await messenger.post_send(job.peer, job.row(task, 0), tag);
  comm::Messenger::Arrival arrival;
  co_await messenger.probe(tag, arrival);
  co_await messenger.post_receive(arrival.source, job.row(task, 1));
  co_await messenger.flush();
}

}  // namespace lightloom::route
