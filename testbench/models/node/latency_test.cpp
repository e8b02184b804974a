#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/models/node/firmware/latency.hpp"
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
  check_cycles("User's line, busy", log.user_line_busy, 150);
  check_cycles("User's line with a handler, busy", log.user_handler_busy, 150);
  check_cycles("Event from a task", log.event_from_task, 150);
}

BOOST_AUTO_TEST_SUITE_END()
