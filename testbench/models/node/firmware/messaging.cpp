#include "lightloom/testbench/models/node/firmware/messaging.hpp"

#include <cstdio>
#include <cstdlib>

#include "lightloom/kernels/comm/messenger.hpp"
#include "lightloom/kernels/hal/nic_driver.h"
#include "lightloom/kernels/rt/compute.hpp"
#include "lightloom/kernels/rt/executive.hpp"

namespace lightloom::testbench {
namespace messaging {

using comm::Status;
using rt::Routine;
using rt::Task;

std::span<std::uint32_t> value(MessagingJob& job, std::size_t index) {
  return std::span(job.values).subspan(index, 1);
}

Routine receive_one(Task& task, MessagingJob& job, rt::Event& done) {
  comm::Messenger messenger(task);
  co_await messenger.receive(1 - messenger.node(), value(job, 0));
  co_await done.raise(task);
}

/// Node 0 sends twice while its other task waits for node 1, which answers only after both messages.
Routine two_tasks(Task& task, MessagingJob& job) {
  comm::Messenger messenger(task);
  if (messenger.node() == 1) {
    co_await messenger.receive(0, value(job, 1));
    co_await messenger.receive(0, value(job, 2));
    job.values[3] = job.values[1] + job.values[2];
    co_await messenger.send(0, value(job, 3));
    co_return;
  }
  rt::Event done;
  Task& receiver = *new (job.buffer.data()) Task(task.executive(), "receiver", rt::kernel_priority + 1);
  task.executive().start(receiver, receive_one(receiver, job, done));
  for (const std::uint32_t term : {20U, 22U}) {
    job.values[1] = term;
    co_await messenger.send(1, value(job, 1));
  }
  co_await done.next(task);
}

/// Node 1 receives the second message first, although the first is longer than the window.
Routine two_streams(Task& task, MessagingJob& job) {
  comm::Messenger bulk(task, 1);
  comm::Messenger urgent(task, 2);
  if (bulk.node() == 0) {
    job.values[0] = job.buffer.back() = 42;
    co_await bulk.post_send(1, std::span(job.buffer));
    co_await urgent.send(1, value(job, 0));
  } else {
    co_await urgent.receive(0, value(job, 0));
    co_await bulk.receive(0, std::span(job.buffer));
  }
}

/// Node 0 sends a word to node 2, and to node 1 if that fails. Those two wait a while for it.
Routine dead_link(Task& task, MessagingJob& job) {
  constexpr rt::Cycles patience = 1'000'000;
  comm::Messenger messenger(task);
  messenger.report_errors();
  Status status = Status::ok;
  if (messenger.node() == 0) {
    job.values[0] = 42;
    status = co_await messenger.send(2, value(job, 0));
    job.values[2] = messenger.failed_peer();
    job.values[3] = task.port().read(hal::Register::retransmissions);
    job.values[4] = task.port().read(hal::Register::failed_sends);
    job.values[5] = task.port().read(hal::Register::irq_pending) & hal::mask_of(hal::Irq::error);
    if (status == Status::link_down) co_await messenger.send(1, value(job, 0));
  } else if (messenger.node() <= 2) {
    status = co_await rt::within(task, patience, messenger.receive(0, value(job, 0)));
    job.values[2] = task.port().read(hal::Register::receives_pending);
  }
  job.values[1] = static_cast<std::uint32_t>(status);
}

/// Node 0 sends a message of many packets, over a link that corrupts some.
Routine noisy_link(Task& task, MessagingJob& job) {
  comm::Messenger messenger(task);
  messenger.report_errors();
  const bool sends = messenger.node() == 0;
  const std::span buffer(job.buffer);
  comm::Messenger::Operation transfer = sends ? messenger.send(1, buffer) : messenger.receive(0, buffer);
  job.values[0] = static_cast<std::uint32_t>(co_await transfer);
  job.values[1] = task.port().read(hal::Register::crc_errors);
  job.values[2] = task.port().read(hal::Register::failed_receives);
  job.values[3] = static_cast<std::uint32_t>(co_await messenger.flush());
}

Routine device_interrupt(Task& task, MessagingJob& job) {
  rt::Event raised;
  task.executive().attach(hal::first_user_line, raised);
  co_await raised.next(task);
  job.values[0] = static_cast<std::uint32_t>(task.port().now());
}

/// Every node posts its number plus 1 to every inbox through the C driver, and adds up what it receives.
Routine c_exchange(Task& task, MessagingJob& job) {
  const auto read = [](void* port, std::uint32_t offset) {
    return static_cast<hal::Port*>(port)->read(hal::Register{offset});
  };
  const auto write = [](void* port, std::uint32_t offset, std::uint32_t word) {
    static_cast<hal::Port*>(port)->write(hal::Register{offset}, word);
  };
  const lightloom_nic nic{read, write, static_cast<hal::Port*>(&task.port())};
  const std::uint32_t node = lightloom_read(&nic, LIGHTLOOM_REG_NODE);
  const std::uint32_t nodes = lightloom_read(&nic, LIGHTLOOM_REG_NODES);
  const std::uint32_t own_word = task.memory().offset_of(job.values.data());
  job.values[0] = node + 1;
  lightloom_stage(&nic, own_word, 4);
  lightloom_open_inbox(&nic, task.memory().offset_of(job.buffer.data()), sizeof job.buffer);
  for (std::uint32_t peer = 0; peer < nodes; ++peer) {
    while (!lightloom_post_to_inbox(&nic, peer, own_word, 4, 7, peer % 2 == 0))
      co_await rt::compute(task, 200);
  }
  lightloom_enter_exchange(&nic, static_cast<std::uint8_t>(1U << node));
  while (!lightloom_barrier_passed(&nic) || !lightloom_inbox_holds(&nic, nodes))
    co_await rt::compute(task, 200);
  lightloom_unstage(&nic);

  const auto* envelope = reinterpret_cast<const lightloom_envelope*>(job.buffer.data());
  for (std::uint32_t left = lightloom_inbox_messages(&nic); left > 0;
       --left, envelope = lightloom_next_envelope(envelope))
    job.values[1] += envelope->tag * *reinterpret_cast<const std::uint32_t*>(envelope + 1);
  job.values[2] = lightloom_votes(&nic);
}

int initialised_global = 40;
int zeroed_global;
struct Constructed {
  Constructed() noexcept : value(std::strtol("2", nullptr, 10)) {}
  long value;
} constructed_global;

Routine prints(Task& task) {
  std::printf("node %u says ", static_cast<unsigned>(task.port().read(hal::Register::node)));
  co_await rt::compute(task, 200'000);
  void* const block = std::malloc(1000);
  std::printf("%ld\n%s", initialised_global + zeroed_global + constructed_global.value,
              block != nullptr ? "unfinished" : "");
  std::free(block);
}

[[gnu::noinline]] void give_unknown_command(Task& task) { task.port().write(hal::Register::command, 99); }

}  // namespace messaging

rt::Routine use_network(rt::Task& task) {
  using enum MessagingJob::Scenario;
  auto& job = task.memory().job<MessagingJob>();
  if (job.scenario == two_tasks) co_await messaging::two_tasks(task, job);
  if (job.scenario == two_streams) co_await messaging::two_streams(task, job);
  if (job.scenario == dead_link) co_await messaging::dead_link(task, job);
  if (job.scenario == noisy_link) co_await messaging::noisy_link(task, job);
  if (job.scenario == device_interrupt) co_await messaging::device_interrupt(task, job);
  if (job.scenario == c_exchange) co_await messaging::c_exchange(task, job);
  if (job.scenario == prints) co_await messaging::prints(task);
  if (job.scenario == misuses) messaging::give_unknown_command(task);
}

}  // namespace lightloom::testbench
