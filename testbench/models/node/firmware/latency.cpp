#include "lightloom/testbench/models/node/firmware/latency.hpp"

#include <algorithm>

#include "lightloom/kernels/ports/cortex_m/port.hpp"
#include "lightloom/kernels/rt/compute.hpp"
#include "lightloom/kernels/rt/executive.hpp"

namespace lightloom::testbench {
namespace {

using namespace cortex_m;
using hal::Register;

[[gnu::always_inline]] inline std::uint32_t cycle() { return word(board_base, BoardRegister::cycles_low); }

rt::Routine stamp_releases(rt::Task& task, rt::Event& event, volatile std::uint32_t& released) {
  for (;;) {
    co_await event.next(task);
    const std::uint32_t now = cycle();
    released = now;
  }
}

/// An urgent task that records when `event` releases it.
struct Waiter {
  Waiter(rt::Executive& executive, rt::Event& event) : task(executive, "waiter", rt::kernel_priority + 1) {
    executive.start(task, stamp_releases(task, event, released));
  }

  rt::Task task;
  volatile std::uint32_t released = 0;
};

struct Signaller final : rt::InterruptHandler {
  void handle(rt::Executive& executive) override { event.signal(executive, executive.port().now()); }
  rt::Event event;
};

void send_to_self(rt::Port& port, std::uint32_t command) {
  port.write(Register::peer, port.read(Register::node));
  port.write(Register::command, command);
}

}  // namespace

rt::Routine measure_latencies(rt::Task& task) {
  auto& log = task.memory().job<LatencyLog>();
  rt::Executive& executive = task.executive();
  rt::Port& port = task.port();
  Signaller signaller;
  rt::Timer timer;
  rt::Timer pause;
  const Waiter on_nic(executive, executive.event(hal::Irq::message));
  const Waiter on_line(executive, signaller.event);
  const Waiter on_timer(executive, timer);
  executive.attach(hal::first_user_line, &signaller);
  executive.attach(hal::first_user_line + 1, signaller.event);
  co_await std::suspend_always();

  // The NIC's interrupt is already pending, so its line rises at the write that enables it.
  send_to_self(port, hal::command::send);
  while (port.read(Register::irq_pending) == 0) rt::spin(port, 100);
  std::uint32_t cause = cycle();
  port.write(Register::irq_enable, hal::mask_of(hal::Irq::message));
  log.nic_busy = on_nic.released - cause;

  for (const std::uint32_t line : {hal::first_user_line, hal::first_user_line + 1}) {
    cause = cycle();
    word(system_control_base, SystemRegister::trigger_interrupt) = line;
    const std::uint32_t cycles = on_line.released - cause;
    (line == hal::first_user_line ? log.user_handler_busy : log.user_line_busy) = cycles;
  }

  cause = cycle();
  co_await signaller.event.raise(task);
  log.event_from_task = on_line.released - cause;

  // The interrupted instruction finishes first, so the timers expire at each cycle of the busy loop in turn.
  log.timer_busy = log.periodic_timer_busy = 0;
  for (std::uint32_t phase = 0; phase < 8; ++phase) {
    for (const std::uint32_t period : {0U, 100'000U}) {
      cause = cycle() + 2000 + phase;
      co_await timer.start_at(task, cause, period);
      rt::spin(port, 3000);
      std::uint32_t& worst = period == 0 ? log.timer_busy : log.periodic_timer_busy;
      worst = std::max(worst, on_timer.released - cause);
    }
  }

  co_await pause.start(task, 50'000);
  co_await timer.start_at(task, cause = cycle() + 2000, 100'000);
  rt::spin(port, 3000);
  log.passing_timer_busy = on_timer.released - cause;

  co_await timer.start_at(task, cause += 8000);
  co_await pause.start_at(task, cause + 2000);
  co_await pause.next(task);
  log.timer_idle = on_timer.released - cause;

  // The barrier passes while the core sleeps.
  send_to_self(port, hal::command::receive);
  send_to_self(port, hal::command::barrier);
  co_await pause.start(task, 20'000);
  co_await pause.next(task);
  log.nic_idle_at = on_nic.released;
}

}  // namespace lightloom::testbench
