// Three tasks that only a timer interrupt can switch between: high preempts middle, which preempts low.

#include "lightloom/testbench/models/node/firmware/preemption.hpp"

#include "lightloom/kernels/ports/cortex_m/board.hpp"
#include "lightloom/kernels/rt/executive.hpp"

namespace lightloom::testbench {
namespace {

using Log = PreemptionLog;

void mark(rt::Task& task, char letter) {
  Log& log = task.memory().job<Log>();
  task.port().mask_interrupts();
  log.cycles[log.count] = static_cast<std::uint32_t>(task.port().now());
  log.marks[log.count++] = letter;
  task.port().unmask_interrupts();
}

/// The volatile stops the compiler from computing the result at compile time.
std::uint32_t churn_now(std::uint32_t steps) {
  const volatile std::uint32_t unknown = steps;
  return churn(unknown);
}

rt::Routine high(rt::Task& task) {
  rt::Timer timer;
  co_await timer.start_at(task, Log::high_due, Log::high_period);
  for (std::uint32_t job = 0; job < Log::high_jobs; ++job) {
    co_await timer.next(task);
    mark(task, 'H');
    mark(task, 'h');
  }
  co_await timer.stop(task);
}

rt::Routine middle(rt::Task& task) {
  rt::Timer timer;
  co_await timer.start_at(task, Log::middle_due);
  co_await timer.next(task);
  mark(task, 'M');
  task.memory().job<Log>().middle_result = churn_now(Log::middle_steps);
  mark(task, 'm');
}

}  // namespace

rt::Routine low(rt::Task& task) {
  rt::Task middle_task(task.executive(), "middle", rt::kernel_priority + 1);
  rt::Task high_task(task.executive(), "high", rt::kernel_priority + 2);
  task.executive().start(middle_task, middle(middle_task));
  task.executive().start(high_task, high(high_task));
  co_await std::suspend_always();  // The other tasks run until they wait for their timers.
  mark(task, 'L');
  task.memory().job<Log>().low_result = churn_now(Log::low_steps);
  mark(task, 'l');
}

}  // namespace lightloom::testbench
