#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/platforms/workloads/periodic/response_bounds.hpp"
#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(periodic_tasks)

using namespace lightloom;
using namespace lightloom::testbench;

const std::string on_four_nodes = "fabric.kind=pops fabric.d=2 fabric.g=2 workload.kind=periodic ";
constexpr std::array processors{" node.cpu=native", " node.cpu=cortex-m3"};

// The task set of Burns and Wellings, "Real-Time Systems and Programming Languages", has responses 3, 6
// and 20.
BOOST_AUTO_TEST_CASE(the_analysis_matches_a_textbook_example) {
  std::vector<control::PeriodicTask> tasks{{.priority = 1, .period = 1000},
                                           {.priority = 4, .period = 7, .work = 3},
                                           {.priority = 3, .period = 12, .work = 3},
                                           {.priority = 2, .period = 20, .work = 5}};
  const auto bounds = [&tasks] { return workloads::response_bounds(tasks, {}, {}); };
  BOOST_TEST((bounds()[1] == 3U && bounds()[2] == 6U && bounds()[3] == 20U));
  // The lock's ceiling is above the middle task, which is blocked too: 3 + 2 + 2 * 3.
  tasks[1].locked_work = 1;
  tasks[3].locked_work = 2;
  BOOST_TEST((bounds()[1] == 5U && bounds()[2] == 11U && bounds()[3] == 20U));
  tasks[3].work = 6;
  BOOST_TEST((bounds()[3] == 21U));
  tasks[2].work = 7;
  BOOST_TEST(!bounds()[3].has_value());
}

void check_within_bounds(const std::string& settings, std::size_t task_count) {
  const Outcome outcome = run_verified(settings);
  BOOST_TEST(outcome.list("tasks").size() == task_count);
  BOOST_TEST(outcome.number("periodic.bulk_bytes") > 0);
  for (const scenario::Value& task : outcome.list("tasks")) {
    const double worst = *task.number("worst_response_ns");
    const std::string row = fmt::format("| {} | {} | {} | {} |", settings, task.text("name"), worst,
                                        task.number("bound_ns").value_or(0));
    BOOST_TEST_MESSAGE(row);
    BOOST_TEST((*task.number("work_ns") < worst && worst <= task.number("bound_ns")), row);
    BOOST_TEST((*task.number("missed") == 0 && *task.number("jobs") >= outcome.number("nodes")), row);
    BOOST_TEST(*task.number("jitter_ns") <= worst - *task.number("best_response_ns"));
  }
}

BOOST_AUTO_TEST_CASE(no_response_exceeds_its_bound_on_any_fabric) {
  for (const char* processor : processors) {
    for (const char* fabric :
         {"pops fabric.d=3 fabric.g=2", "sparse-torus fabric.side=2 fabric.dims=3",
          "packet fabric.topology=mesh:2x2", "scopin fabric.cluster_size=2 fabric.rows=1 fabric.cols=2",
          "highway fabric.nodes=2", "link"})
      check_within_bounds(
          fmt::format("workload.kind=periodic workload.periods=3 fabric.kind={}{}", fabric, processor), 2);
  }
}

BOOST_AUTO_TEST_CASE(a_scenario_gives_its_own_task_set) {
  write_file("tasks.toml", R"([workload.tasks]
control = {period_us = 800, work_us = 10, lock_us = 5}
Motor = {period_us = 180, work_us = 8}
logger = {period_us = 2600, work_us = 600, lock_us = 10, deadline_us = 2400}
)");
  for (const char* processor : processors)
    check_within_bounds("tasks.toml " + on_four_nodes + "workload.periods=4" + processor, 3);
  const Outcome outcome = run_verified("tasks.toml " + on_four_nodes + "workload.periods=9");
  const scenario::Value& motor = outcome.list("tasks").back();
  BOOST_TEST(motor.text("name") == "motor");
  BOOST_TEST(*motor.number("priority") == 3);
  BOOST_TEST(*motor.number("jobs") == 4 * 40);
}

BOOST_AUTO_TEST_CASE(an_overloaded_task_set_misses_a_deadline) {
  for (const char* processor : processors) {
    const Outcome outcome = run(
        on_four_nodes + "workload.tasks.control.work_us=600 workload.tasks.monitor.work_us=1300" + processor);
    BOOST_TEST(outcome.text("status") == "missed-deadline");
    BOOST_TEST(outcome.says("task monitor on node"));
    const scenario::Value& monitor = outcome.list("tasks").back();
    BOOST_TEST((*monitor.number("missed") > 0 && *monitor.number("worst_response_ns") > 2500e3));
    BOOST_TEST(*monitor.number("bound_ns") > 2500e3);
    BOOST_TEST(outcome.warns("task monitor, so it may miss it"));
  }
}

BOOST_AUTO_TEST_CASE(the_waveform_shows_the_tasks_and_the_interrupt_lines) {
  for (const char* processor : processors) {
    run_verified(on_four_nodes + "workload.periods=2 --vcd tasks.vcd" + processor);
    const std::string waveform = read_file("tasks.vcd");
    for (const std::string signal : {"nic_irq", "alarm_irq"}) {
      const std::size_t name = waveform.find("  " + signal);
      const std::string code = waveform.substr(waveform.rfind(' ', name - 1) + 1, 5);
      BOOST_TEST(waveform.find("\n1" + code) != std::string::npos, signal << " never rises");
    }
    // "bulk" in ASCII.
    BOOST_TEST(waveform.find(fmt::format("b{:b} ", 0x62756c6b)) != std::string::npos);
  }
}

BOOST_AUTO_TEST_CASE(a_task_set_that_cannot_run_is_refused) {
  const std::string command = "run " + on_four_nodes + "workload.tasks.";
  check_refused(command + "motor.work_us=5", {"workload.tasks.motor.period_us is missing"});
  check_refused(command + "motor.period=5", {"NAME.period_us"});
  check_refused(command + "monitor.lock_us=801", {"lock_us", "to 800"});
  check_refused(command + "monitor.deadline_us=2501", {"deadline_us", "to 2500"});
  check_refused(command + "monitor.priority=5", {"control.priority is missing"});
  check_refused(command + "bulk.period_us=5", {"background"});
}

BOOST_AUTO_TEST_SUITE_END()
