#include "lightloom/testbench/models/node/firmware/latency.hpp"

#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/models/node/firmware_support.hpp"
#include "lightloom/testbench/support/program.hpp"

// With --log_level=message, these cases print the figures in docs/reference/executive.md.
BOOST_AUTO_TEST_SUITE(latency)

using namespace lightloom;
using namespace lightloom::testbench;

struct NicLineProbe final : core::Probe {
  void interrupts_changed(core::Time time, core::NodeId node, std::uint32_t lines) override {
    if (node == 0 && (lines & 1U << hal::nic_line) != 0) last_rise = time;
  }
  core::Time last_rise = 0;
};

void check_cycles(const char* what, std::uint64_t cycles, std::uint64_t limit) {
  BOOST_TEST_MESSAGE("| " << what << " | " << cycles << " |");
  BOOST_TEST(cycles <= limit, what << " takes " << cycles << " cycles");
  BOOST_TEST(cycles > 24U);
}

BOOST_AUTO_TEST_CASE(a_released_task_starts_within_150_cycles) {
  BareSystem run(two_nodes + " fabric.fibre_m=2000" + as_firmware(test_image("latency")));
  NicLineProbe probe;
  run.system.context().probes.push_back(&probe);
  systems::simulate();
  run.require_passed();
  const auto& log = run.job<LatencyLog>();
  check_cycles("NIC, idle", log.nic_idle_at - probe.last_rise / 5000, 150);
  check_cycles("NIC, busy", log.nic_busy, 150);
  check_cycles("Timer, idle", log.timer_idle, 150);
  check_cycles("Timer, busy", log.timer_busy, 150);
  check_cycles("Periodic timer, busy", log.periodic_timer_busy, 150);
  check_cycles("Periodic timer that passes another, busy", log.passing_timer_busy, 170);
  check_cycles("User's line, busy", log.user_line_busy, 150);
  check_cycles("User's line with a handler, busy", log.user_handler_busy, 250);
  check_cycles("Event from a task", log.event_from_task, 170);
}

/// The most cycles that any node spends from one slot's interrupt to the next: all of its work for that slot.
struct SlotWorkProbe final : core::Probe {
  explicit SlotWorkProbe(systems::System& watched)
      : system(watched), busy_at_interrupt(watched.processors().size()) {}

  void interrupts_changed(core::Time /*time*/, core::NodeId node, std::uint32_t lines) override {
    // Slot 0 interrupts a node that is still starting its table.
    if (lines == 0 || !is_idle[node]) return;
    const hal::Cycles busy = system.processors()[node]->busy_cycles();
    if (const auto before = std::exchange(busy_at_interrupt[node], busy))
      worst = std::max(worst, busy - *before);
  }

  void task_switched(core::Time /*time*/, core::NodeId node, const char* task) override {
    is_idle[node] = task == nullptr;
  }

  systems::System& system;
  std::vector<bool> is_idle = std::vector<bool>(system.processors().size());
  std::vector<std::optional<hal::Cycles>> busy_at_interrupt;
  hal::Cycles worst = 0;
};

BOOST_AUTO_TEST_CASE(the_slot_task_of_a_one_word_sum_takes_at_most_400_cycles) {
  const std::string sum = "fabric.kind=pops fabric.d=4 fabric.g=4 workload.kind=sum node.cpu=cortex-m3";
  // The long slot lets each node fall asleep between slots.
  systems::System system("system", plan_of(sum + " fabric.slot_ns=10000", registry_with_unicorn()));
  SlotWorkProbe probe(system);
  system.context().probes.push_back(&probe);
  systems::simulate();
  BOOST_TEST(system.result().verified);
  check_cycles("A slot of a one-word sum, measured", probe.worst, 400);
  const auto allowed = static_cast<std::uint64_t>(run_verified(sum).number("slot_ns.work") / 5);
  check_cycles("The work phase of its default slot", allowed, 400);
  BOOST_TEST(probe.worst <= allowed);
}

BOOST_AUTO_TEST_SUITE_END()
