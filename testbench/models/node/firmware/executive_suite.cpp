#include "lightloom/testbench/models/node/firmware/executive_suite.hpp"

#include <array>

#include "lightloom/kernels/rt/ceiling_lock.hpp"
#include "lightloom/kernels/rt/compute.hpp"
#include "lightloom/kernels/rt/queue.hpp"
#include "lightloom/testbench/models/node/firmware/check.hpp"

namespace lightloom::testbench {
namespace executive_suite {

using rt::Routine;
using rt::Task;

/// Every time is a multiple of this, which is long beside any processor's overheads.
constexpr std::uint32_t tick = 10'000;

/// What the checks share. It is in the node's memory, because a task must outlive the executive.
struct Bench {
  /// Starts a task that is more urgent than the kernel's by `rank`.
  template <class... Parameters, class... Arguments>
  Task& start(Task& parent, int rank, Routine (*body)(Task&, Bench&, Parameters...),
              Arguments&&... arguments) {
    Task& task = *new (&tasks[started++]) Task(parent.executive(), "helper",
                                               static_cast<rt::Priority>(rt::kernel_priority + rank));
    parent.executive().start(task, body(task, *this, arguments...));
    return task;
  }

  struct alignas(Task) Storage {
    std::array<std::byte, sizeof(Task)> bytes;
  };
  std::array<Storage, 16> tasks;
  std::size_t started;
  EventOrder order;
};

Routine sleep(Task& task, std::uint32_t ticks) {
  rt::Timer timer;
  co_await timer.start(task, rt::Cycles{ticks} * tick);
  co_await timer.next(task);
}

/// Marks the start of its work with `letter`, and the end with the lower case.
Routine work(Task& task, Bench& bench, char letter, std::uint32_t release, std::uint32_t ticks,
             rt::CeilingLock* lock) {
  co_await sleep(task, release);
  if (lock != nullptr) co_await lock->acquire(task);
  bench.order.mark(letter);
  co_await rt::compute(task, ticks * tick);
  bench.order.mark(static_cast<char>(letter + 'a' - 'A'));
  if (lock != nullptr) co_await lock->release(task);
}

Routine check_scheduling(Task& task, Bench& bench) {
  bench.start(task, 1, work, 'L', 1, 6, nullptr);
  bench.start(task, 2, work, 'M', 2, 4, nullptr);
  bench.start(task, 3, work, 'H', 3, 1, nullptr);
  bench.start(task, 2, work, 'E', 4, 1, nullptr);
  co_await sleep(task, 20);
  check(bench.order.was("LMHhmEel"), "urgent tasks preempt, and equal ones do not");

  rt::CeilingLock lock(rt::kernel_priority + 3);
  bench.start(task, 1, work, 'L', 1, 4, &lock);
  bench.start(task, 2, work, 'M', 2, 1, nullptr);
  bench.start(task, 3, work, 'H', 3, 1, &lock);
  co_await sleep(task, 10);
  check(bench.order.was("LlHhMm"), "a lock's ceiling prevents inversion");
}

Routine abandon_timer(Task& task) {
  rt::Timer timer;
  co_await timer.start(task, tick);
}

Routine check_timers(Task& task, Bench& /*bench*/) {
  rt::Timer timer;
  const rt::Cycles began = task.port().now();
  co_await timer.start_at(task, began + 2 * tick, 2 * tick);
  // The second call reuses the frame of the first, whose timer was still armed.
  co_await abandon_timer(task);
  co_await abandon_timer(task);
  for (int job = 0; job < 3; ++job) co_await timer.next(task);
  check((task.port().now() - began) / tick == 6, "a timer that goes out of scope disarms itself");

  co_await rt::compute(task, 5 * tick);
  int backlog = 0;
  for (bool released = true; released; backlog += released ? 1 : 0)
    released = co_await rt::within(task, 0, timer.next(task));
  check(backlog == 2, "expiries during a long job are counted");
}

Routine raise_later(Task& task, Bench& /*bench*/, std::uint32_t ticks, rt::Event& event) {
  co_await sleep(task, ticks);
  co_await event.raise(task);
}

Routine wait_twice(Task& task, Bench& bench, rt::Event& event) {
  for (;;) {
    const bool signalled = co_await rt::within(task, 2 * tick, event.next(task));
    bench.order.mark(signalled ? '+' : '-');
  }
}

Routine check_timeouts(Task& task, Bench& bench) {
  rt::Event event;
  bench.start(task, 1, raise_later, 3, event);
  const rt::Cycles began = task.port().now();
  const bool early = co_await rt::within(task, 2 * tick, event.next(task));
  check(!early && (task.port().now() - began) / tick == 2, "a wait for an event times out");
  const bool later = co_await rt::within(task, 9 * tick, event.next(task));
  check(later && (task.port().now() - began) / tick == 3, "a signal ends the wait before its timeout");

  rt::Queue<int, 1> queue;
  int item = 0;
  const bool popped_empty = co_await rt::within(task, tick, queue.pop(task, item));
  const bool pushed = co_await rt::within(task, tick, queue.push(task, 7));
  const bool pushed_full = co_await rt::within(task, tick, queue.push(task, 8));
  co_await queue.pop(task, item);
  check(!popped_empty && pushed && !pushed_full && item == 7 && queue.size() == 0,
        "a queue's waits time out");

  rt::CeilingLock lock(rt::kernel_priority);
  co_await lock.acquire(task);
  const bool acquired_twice = co_await rt::within(task, tick, lock.acquire(task));
  co_await lock.release(task);
  check(!acquired_twice, "a wait for a lock times out");

  const bool ended = co_await rt::within(task, 5 * tick, wait_twice(task, bench, event));
  co_await sleep(task, 3);
  check(!ended && bench.order.was("--"), "a timeout ends a routine, and the timeout inside it");
}

struct Sensor final : rt::InterruptHandler {
  void handle(rt::Executive& executive) override {
    if (!samples.try_push(executive, ++count)) ++overruns;
  }

  rt::Queue<int, 2> samples;
  int count = 0;
  int overruns = 0;
};

Routine take_samples(Task& task, Bench& bench, Sensor& sensor, rt::Event& button) {
  int sample = 0;
  co_await sensor.samples.pop(task, sample);
  bench.order.mark(static_cast<char>('0' + sample));
  co_await button.next(task);
  bench.order.mark('B');
}

Routine check_interrupts(Task& task, Bench& bench) {
  constexpr std::uint32_t sensor_line = hal::first_user_line;
  constexpr std::uint32_t button_line = hal::line_count - 1;
  Sensor sensor;
  rt::Event button;
  rt::Executive& executive = task.executive();
  check(executive.attach(sensor_line, &sensor) && executive.attach(button_line, button) &&
            !executive.attach(hal::alarm_line, button) && !executive.attach(hal::line_count, button),
        "only the user's lines can be attached");
  bench.start(task, 1, take_samples, sensor, button);
  co_await sleep(task, 1);
  for (const std::uint32_t line : {sensor_line, sensor_line, sensor_line, sensor_line, button_line}) {
    task.port().trigger_line(line);
    co_await rt::compute(task, tick);
    bench.order.mark('.');
  }
  check(bench.order.was("1....B.") && sensor.overruns == 1, "handlers fill a queue and signal an event");
  executive.attach(sensor_line, nullptr);
  executive.attach(button_line, nullptr);
}

}  // namespace executive_suite

rt::Routine check_executive(rt::Task& task) {
  using namespace executive_suite;
  auto& bench = task.memory().job<Bench>();
  co_await check_scheduling(task, bench);
  co_await check_timers(task, bench);
  co_await check_timeouts(task, bench);
  co_await check_interrupts(task, bench);

  const rt::Cycles began = task.port().now();
  while (task.port().now() < began + tick) {
  }
  co_await rt::spend(task);
  check((task.port().now() - began) / tick == 1, "polling the clock lets time pass");
}

}  // namespace lightloom::testbench
