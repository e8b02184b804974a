#include "lightloom/kernels/comm/messenger.hpp"

#include <utility>

#include "lightloom/kernels/rt/executive.hpp"

namespace lightloom::comm {

using hal::Register;

Messenger::Messenger(rt::Task& task, std::uint8_t stream)
    : task_(task),
      wait_(&task.executive().event(hal::Irq::message), "the NIC"),
      context_(hal::context::of(task.number(), stream)),
      node_(task.port().read(Register::node)),
      nodes_(task.port().read(Register::nodes)) {
  task.executive().enable(hal::Irq::message);
  task.charge(4 * task.costs().register_access);
}

rt::Routine Messenger::as_routine(Operation operation) { co_await operation; }

bool Messenger::submit(Operation& operation) {
  const std::uint32_t accesses =
      (operation.command_ != no_command ? 6 : 0) + (operation.completion_ != Completion::none ? 2 : 0);
  task_.charge(task_.costs().call + accesses * task_.costs().register_access);
  wait_.operation = &operation;
  if constexpr (hal::charges_cycles) return task_.submit(wait_);
  // This is Task::submit without its virtual call.
  task_.port().mask_interrupts();
  if (!attempt(operation)) task_.wait_for(wait_);
  return task_.keeps_processor();
}

// The executive calls this with interrupts masked, so no other task can use the registers meanwhile.
bool Messenger::attempt(Operation& operation) {
  task_.port().write(Register::context, context_);
  if (operation.command_ != no_command && !operation.issued_) {
    if (!issue(operation)) return waits_for("space in the network interface's queue");
    operation.issued_ = true;
  }
  return operation.completion_ == Completion::none || is_complete(operation);
}

void Messenger::abandon(const Operation& operation) {
  if (operation.command_ != hal::command::receive || !operation.issued_) return;
  rt::Port& port = task_.port();
  port.write(Register::context, context_);
  port.write(Register::peer, operation.peer_);
  port.write(Register::command, hal::command::cancel_receive);
}

[[gnu::always_inline]] inline bool Messenger::issue(const Operation& operation) {
  namespace command = hal::command;
  constexpr std::uint32_t sends = 1U << command::send | 1U << command::post | 1U << command::post_staged;
  rt::Port& port = task_.port();
  if (operation.command_ == command::receive) {
    if ((port.read(Register::message_status) & hal::message_status::can_receive) == 0) return false;
  } else if ((sends >> operation.command_ & 1U) != 0) {
    if ((port.read(Register::message_status) & hal::message_status::can_send) == 0) return false;
  } else if (operation.completion_ == Completion::barrier && std::exchange(in_barrier_, true)) {
    return true;
  }
  port.write(Register::peer, operation.peer_);
  port.write(Register::tag, operation.tag_);
  port.write(Register::address, operation.bytes_ == 0 ? 0 : task_.memory().offset_of(operation.data_));
  port.write(Register::length, operation.bytes_);
  port.write(Register::command, operation.command_);
  return true;
}

[[gnu::always_inline]] inline bool Messenger::is_complete(Operation& operation) {
  rt::Port& port = task_.port();
  switch (operation.completion_) {
    case Completion::found:
      port.write(Register::tag, operation.tag_);
      port.write(Register::command, hal::command::probe);
      if ((port.read(Register::message_status) & hal::message_status::found) == 0)
        return waits_for("a tagged message");
      *static_cast<Arrival*>(const_cast<void*>(operation.data_)) = {port.read(Register::peer),
                                                                    port.read(Register::length)};
      return true;
    case Completion::barrier:
      in_barrier_ = (port.read(Register::message_status) & hal::message_status::in_barrier) != 0;
      return !in_barrier_ ||
             waits_for(operation.command_ == hal::command::barrier ? "the other nodes at a barrier"
                                                                   : "the other nodes at a sync");
    case Completion::inbox:
      return port.read(Register::inbox_ready) >= operation.tag_ || waits_for("its inbox to fill");
    default:
      if ((context_ & hal::context::reports_errors) != 0 && has_failed(operation)) return true;
      if (port.read(Register::receives_pending) != 0) return waits_for("its receives");
      return operation.completion_ == Completion::receives || port.read(Register::sends_pending) == 0 ||
             waits_for("its sends");
  }
}

[[gnu::always_inline]] inline bool Messenger::has_failed(Operation& operation) {
  rt::Port& port = task_.port();
  const std::uint32_t errors = port.read(Register::error_status);
  if (errors == 0) return false;
  failed_peer_ = port.read(Register::error_peer);
  port.write(Register::error_status, errors);
  operation.status_ = Status::link_down;
  abandon(operation);
  return true;
}

bool Messenger::waits_for(const char* description) {
  // Only a native run reports stalls, so firmware leaves out the text.
  if constexpr (hal::charges_cycles) wait_.what = description;
  return false;
}

}  // namespace lightloom::comm
