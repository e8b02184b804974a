#include "lightloom/kernels/comm/messenger.hpp"

#include "lightloom/kernels/rt/executive.hpp"

namespace lightloom::comm {
namespace {

/// Charges a driver call and its register accesses, then waits for `condition`. The executive re-evaluates
/// the condition on each message interrupt.
template <class Condition>
auto driver_wait(rt::Task& task, std::uint32_t accesses, const char* what, Condition condition) {
  task.charge(task.costs().call + accesses * task.costs().register_access);
  return rt::Until(task, &task.executive().event(hal::Irq::message), what, condition);
}

auto status_is(rt::Task& task, std::uint32_t bit, bool set, const char* what) {
  return driver_wait(task, 1, what, [&task, bit, set] {
    return ((task.port().read(hal::Register::message_status) & bit) != 0) == set;
  });
}

auto counter_is_zero(rt::Task& task, hal::Register counter, const char* what) {
  return driver_wait(task, 1, what, [&task, counter] { return task.port().read(counter) == 0; });
}

auto inbox_holds(rt::Task& task, std::uint32_t messages) {
  return driver_wait(task, 1, "its inbox to fill",
                     [&task, messages] { return task.port().read(hal::Register::inbox_ready) >= messages; });
}

auto tag_found(rt::Task& task, std::uint32_t tag) {
  return driver_wait(task, 5, "a tagged message", [&task, tag] {
    task.port().write(hal::Register::tag, tag);
    task.port().write(hal::Register::command, hal::command::probe);
    return (task.port().read(hal::Register::message_status) & hal::message_status::found) != 0;
  });
}

}  // namespace

Messenger::Messenger(rt::Task& task)
    : task_(task),
      node_(task.port().read(hal::Register::node)),
      nodes_(task.port().read(hal::Register::nodes)) {
  hal::Port& port = task.port();
  port.write(hal::Register::irq_enable,
             port.read(hal::Register::irq_enable) | hal::mask_of(hal::Irq::message));
  task.charge(4 * task.costs().register_access);
}

rt::Routine Messenger::post(std::uint32_t command, std::uint32_t peer, std::span<const std::byte> data,
                            std::uint32_t tag) {
  const std::uint32_t has_space =
      command == hal::command::receive ? hal::message_status::can_receive : hal::message_status::can_send;
  task_.charge(5 * task_.costs().register_access);
  co_await status_is(task_, has_space, true, "space in the network interface's queue");
  hal::Port& port = task_.port();
  port.write(hal::Register::peer, peer);
  port.write(hal::Register::tag, tag);
  port.write(hal::Register::address, data.empty() ? 0 : task_.memory().offset_of(data.data()));
  port.write(hal::Register::length, static_cast<std::uint32_t>(data.size()));
  port.write(hal::Register::command, command);
}

rt::Routine Messenger::flush() {
  co_await counter_is_zero(task_, hal::Register::receives_pending, "its receives");
  co_await counter_is_zero(task_, hal::Register::sends_pending, "its sends");
}

rt::Routine Messenger::flush_receives() {
  co_await counter_is_zero(task_, hal::Register::receives_pending, "its receives");
}

rt::Routine Messenger::probe(std::uint32_t tag, Arrival& arrival) {
  co_await tag_found(task_, tag);
  arrival = {task_.port().read(hal::Register::peer), task_.port().read(hal::Register::length)};
}

rt::Routine Messenger::barrier() {
  co_await rt::spend(task_, task_.costs().register_access);
  task_.port().write(hal::Register::command, hal::command::barrier);
  co_await status_is(task_, hal::message_status::in_barrier, false, "the other nodes at a barrier");
}

rt::Routine Messenger::issue_command(std::uint32_t command, std::span<const std::byte> data) {
  co_await rt::spend(task_, task_.costs().call + 3 * task_.costs().register_access);
  hal::Port& port = task_.port();
  port.write(hal::Register::address, data.empty() ? 0 : task_.memory().offset_of(data.data()));
  port.write(hal::Register::length, static_cast<std::uint32_t>(data.size()));
  port.write(hal::Register::command, command);
}

rt::Routine Messenger::exchange(std::uint8_t vote) {
  co_await rt::spend(task_, 2 * task_.costs().register_access);
  task_.port().write(hal::Register::tag, vote);
  task_.port().write(hal::Register::command, hal::command::exchange);
  co_await status_is(task_, hal::message_status::in_barrier, false, "the other nodes at a sync");
}

rt::Routine Messenger::await_inbox(std::uint32_t messages) { co_await inbox_holds(task_, messages); }

}  // namespace lightloom::comm
