#include <boost/test/unit_test.hpp>

#include "lightloom/kernels/rt/ceiling_lock.hpp"
#include "lightloom/kernels/rt/queue.hpp"
#include "lightloom/platforms/systems/system.hpp"
#include "lightloom/testbench/support/in_process.hpp"
#include "lightloom/testbench/support/reports.hpp"

BOOST_AUTO_TEST_SUITE(executive)

using namespace lightloom;
using rt::Cycles;
using rt::Routine;
using rt::Task;

/// One processor with a 1 ns cycle and no network.
struct StandaloneNode {
  explicit StandaloneNode(hal::CostTable costs = {}) : processor(context, nic, memory, {1000, costs, 4096}) {}

  template <class... Parameters, class... Arguments>
  Task& add(rt::Priority priority, Routine (*body)(Task&, Parameters...), Arguments&&... arguments) {
    return processor.add_task("task", priority, [&](Task& task) { return body(task, arguments...); });
  }

  void run_for(Cycles cycles) {
    processor.start({});
    context.wheel.run_until(cycles * 1000);
  }

  core::Context context;
  node::NodeMemory memory;
  node::NetworkInterface nic{context, 0, memory, {}};
  node::NativeProcessor processor;
};

Routine periodic(Task& task, Cycles cost, Cycles period) {
  rt::Timer timer;
  task.set_deadline(period);
  co_await timer.start_at(task, 0, period);
  for (;;) {
    co_await timer.next(task);
    task.charge(cost);
  }
}

BOOST_AUTO_TEST_CASE(worst_responses_match_response_time_analysis) {
  StandaloneNode node;
  const Task& slow = node.add(1, periodic, 5, 20);
  const Task& fast = node.add(3, periodic, 3, 7);
  const Task& middle = node.add(2, periodic, 3, 12);
  node.run_for(840);
  BOOST_TEST(fast.worst_response() == 3U);
  BOOST_TEST(middle.worst_response() == 6U);
  BOOST_TEST(slow.worst_response() == 20U);
  BOOST_TEST(!node.context.first_fault());
  // 120 * 3 + 70 * 3 + 42 * 5 cycles in two hyperperiods.
  BOOST_TEST(node.context.activity.processor_cycles == 780U);
}

BOOST_AUTO_TEST_CASE(one_cycle_more_misses_a_deadline) {
  testbench::expect_reports("/lightloom/missed-deadline");
  StandaloneNode node;
  const Task& fast = node.add(3, periodic, 3, 7);
  node.add(2, periodic, 3, 12);
  const Task& slow = node.add(1, periodic, 6, 20);
  node.run_for(25);
  BOOST_TEST(fast.missed_deadlines() == 0U);
  BOOST_TEST(slow.missed_deadlines() == 1U);
  BOOST_TEST(testbench::report_count("/lightloom/missed-deadline") == 1);
}

Routine one_shot(Task& task, Cycles release, Cycles cost, Cycles deadline) {
  rt::Timer timer;
  task.set_deadline(deadline);
  co_await timer.start_at(task, release);
  co_await timer.next(task);
  task.charge(cost);
}

BOOST_AUTO_TEST_CASE(a_starved_job_is_found_late) {
  testbench::expect_reports("/lightloom/missed-deadline");
  StandaloneNode node;
  const Task& starved = node.add(1, one_shot, 2, 1, 10);
  node.add(2, one_shot, 1, 1000, hal::never);
  node.add(3, periodic, 1, 20);
  node.run_for(100);
  BOOST_TEST(starved.missed_deadlines() == 1U);
  BOOST_TEST((starved.state() == Task::State::ready));
}

BOOST_AUTO_TEST_CASE(overheads_add_to_a_response) {
  StandaloneNode node({.interrupt = 7, .task_switch = 4});
  const Task& task = node.add(1, one_shot, 100, 10, hal::never);
  node.run_for(1000);
  BOOST_TEST(task.worst_response() == 21U);
  BOOST_TEST(node.context.wheel.next() == core::never);
}

BOOST_AUTO_TEST_CASE(equal_priorities_do_not_preempt) {
  StandaloneNode node;
  const Task& second = node.add(1, one_shot, 5, 10, hal::never);
  const Task& first = node.add(1, one_shot, 1, 10, hal::never);
  node.run_for(100);
  BOOST_TEST(first.worst_response() == 10U);
  BOOST_TEST(second.worst_response() == 16U);
}

Routine critical(Task& task, Cycles release, Cycles cost, rt::CeilingLock& lock) {
  rt::Timer timer;
  co_await timer.start_at(task, release);
  co_await timer.next(task);
  for (int section = 0; section < 2; ++section) {
    co_await lock.acquire(task);
    task.charge(cost);
    co_await lock.release(task);
  }
}

Cycles urgent_response_with_ceiling(rt::Priority ceiling) {
  StandaloneNode node;
  rt::CeilingLock lock(ceiling);
  node.add(1, critical, 1, 10, lock);
  node.add(2, one_shot, 3, 500, hal::never);
  const Task& urgent = node.add(3, critical, 2, 1, lock);
  node.run_for(1000);
  return urgent.worst_response();
}

BOOST_AUTO_TEST_CASE(the_ceiling_bounds_inversion_to_one_critical_section) {
  BOOST_TEST(urgent_response_with_ceiling(3) == 9U + 2U);
  BOOST_TEST(urgent_response_with_ceiling(1) > 500U);
}

Routine produce(Task& task, rt::Queue<int, 2>& queue) {
  for (int item = 0; item < 10; ++item) co_await queue.push(task, item);
}

Routine consume(Task& task, rt::Queue<int, 2>& queue, std::vector<int>& items, std::size_t& max_queued) {
  for (int item = 0;;) {
    co_await rt::spend(task, 5);
    max_queued = std::max(max_queued, queue.size());
    co_await queue.pop(task, item);
    items.push_back(item);
  }
}

BOOST_AUTO_TEST_CASE(a_full_queue_holds_its_producer_back) {
  StandaloneNode node;
  rt::Queue<int, 2> queue;
  std::vector<int> items;
  items.reserve(10);
  std::size_t max_queued = 0;
  node.add(2, produce, queue);
  const Task& consumer = node.add(1, consume, queue, items, max_queued);
  node.run_for(1000);
  BOOST_TEST(items == (std::vector{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}));
  BOOST_TEST(max_queued == 2U);
  BOOST_TEST(consumer.waits_for() == "an item in a queue");
}

Routine raise_three_times(Task& task, rt::Event& event) {
  for (int turn = 0; turn < 3; ++turn) co_await event.raise(task);
}

Routine await_for_ever(Task& task, rt::Event& event) {
  for (;;) {
    co_await event.next(task);
    task.charge(4);
  }
}

BOOST_AUTO_TEST_CASE(hooks_see_every_job_of_a_backlog) {
  struct Hooks final : rt::TraceHooks {
    void released(const Task& /*task*/) override { ++releases; }
    void completed(const Task& /*task*/, Cycles response) override { responses.push_back(response); }
    int releases = 0;
    std::vector<Cycles> responses;
  } hooks;
  StandaloneNode node;
  rt::Event event;
  node.add(2, raise_three_times, event);
  node.add(1, await_for_ever, event).executive().set_hooks(&hooks);
  node.run_for(100);
  BOOST_TEST(hooks.releases == 3);
  BOOST_TEST(hooks.responses == (std::vector<Cycles>{4, 8, 12}));
}

Routine descend(Task& task, int depth, int& calls) {
  ++calls;
  if (depth > 0) co_await descend(task, depth - 1, calls);
}

Routine call_often(Task& task, int depth, int& calls) {
  for (int turn = 0; turn < 10'000; ++turn) co_await descend(task, depth, calls);
}

BOOST_AUTO_TEST_CASE(frames_are_reused_and_running_out_is_a_fault) {
  testbench::expect_reports("/lightloom/firmware-fault");
  StandaloneNode node;
  int shallow_calls = 0;
  int deep_calls = 0;
  node.add(2, call_often, 3, shallow_calls);
  const Task& deep = node.add(1, call_often, 1000, deep_calls);
  node.run_for(1);
  BOOST_TEST(shallow_calls == 40'000);
  BOOST_TEST((deep.state() == Task::State::out_of_frames));
  BOOST_TEST(node.context.first_fault()->message.find("frame arena") != std::string::npos);
}

Routine background_task(Task& task, Cycles cost, int& jobs) {
  rt::Timer timer;
  co_await timer.start(task, 0, 2500);
  for (;; ++jobs) {
    co_await timer.next(task);
    task.charge(cost);
  }
}

BOOST_AUTO_TEST_CASE(a_users_task_runs_beside_the_sum) {
  const std::string settings = "fabric.kind=pops fabric.d=4 fabric.g=4 fabric.slot_ns=10000";
  systems::System below("below", testbench::plan_of(settings));
  systems::System above("above", testbench::plan_of(settings));
  int jobs = 0;
  int urgent_jobs = 0;
  below.processor(0).add_task("logger", rt::kernel_priority - 1,
                              [&](Task& task) { return background_task(task, 500, jobs); });
  above.processor(0).add_task("hog", rt::kernel_priority + 1,
                              [&](Task& task) { return background_task(task, 1500, urgent_jobs); });
  systems::simulate();
  BOOST_TEST(below.result().passed());
  BOOST_TEST(jobs >= 2);
  BOOST_TEST(above.result().status == "missed-deadline");
}

BOOST_AUTO_TEST_SUITE_END()
