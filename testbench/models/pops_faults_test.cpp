#include <boost/test/unit_test.hpp>

#include "lightloom/kernels/comm/table_runner.hpp"
#include "lightloom/models/planning/pops/pops_shape.hpp"
#include "lightloom/platforms/systems/system.hpp"
#include "lightloom/testbench/support/in_process.hpp"
#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(pops_faults)

using namespace lightloom;

constexpr planning::PopsShape shape{4, 4};

rt::Routine run_own_table(rt::Task& task) {
  co_await comm::run_table(task, task.memory().job<comm::Table>());
}

/// Leaves the NIC's error bits and its count of bad frames in the table's cell.
rt::Routine run_table_and_report_errors(rt::Task& task) {
  const auto table = task.memory().job<comm::Table>();
  task.port().write(hal::Register::context, hal::context::reports_errors);
  co_await comm::run_table(task, table);
  task.memory()[table.cells][0] =
      task.port().read(hal::Register::error_status) << 8 | task.port().read(hal::Register::bad_frames);
}

/// A workload that runs any schedule, valid or not.
class OwnSchedule final : public scenario::KernelWorkload {
 public:
  explicit OwnSchedule(planning::Schedule schedule, rt::Kernel kernel = run_own_table)
      : plan_{"own", std::move(schedule)}, kernel_(kernel) {
    plan_.schedule.finish();
  }

  std::string algorithm() const override { return plan_.algorithm; }
  scenario::Program program() const override { return {"own", kernel_}; }
  const planning::Plan* plan() const override { return &plan_; }
  node::NodeMemory load(core::NodeId node) const override {
    auto memory = node::NodeMemory::for_job<comm::Table>();
    memory.set_job(comm::Table{memory.place(plan_.schedule.table(node)), memory.reserve<fixed::Wide>(1)});
    return memory;
  }
  std::string verify(std::span<node::NodeMemory> /*memories*/, scenario::Result& /*result*/) const override {
    return {};
  }

 private:
  planning::Plan plan_;
  rt::Kernel kernel_;
};

void check_fault(const planning::Schedule& schedule, const std::string& status, const std::string& message) {
  systems::System system("system", testbench::plan_with("fabric.kind=pops fabric.d=4 fabric.g=4",
                                                        std::make_unique<OwnSchedule>(schedule)));
  systems::simulate();
  const scenario::Result result = system.result();
  BOOST_TEST_REQUIRE(result.status == status);
  BOOST_TEST(result.failures.front() == message);
}

BOOST_AUTO_TEST_CASE(the_papers_routing_6_collides_in_a_coupler) {
  planning::Schedule schedule(shape.nodes());
  for (std::uint32_t group = 2; group < 4; ++group) {
    for (std::uint32_t member = 0; member < 2; ++member) {
      shape.join(schedule, 3, shape.node(group, member), shape.node(group - 2, member), {});
    }
  }
  check_fault(schedule, "conflict", "slot 3: nodes 8 and 9 both send on coupler c(0,2)");
}

BOOST_AUTO_TEST_CASE(a_node_cannot_send_two_messages) {
  planning::Schedule schedule(shape.nodes());
  shape.join(schedule, 1, 5, 0, {});
  shape.join(schedule, 1, 5, 12, {});
  check_fault(schedule, "conflict", "slot 1: node 5 sends two messages at once");
}

BOOST_AUTO_TEST_CASE(a_node_cannot_listen_to_two_couplers) {
  planning::Schedule schedule(shape.nodes());
  shape.join(schedule, 2, 0, 7, {});
  shape.join(schedule, 2, 12, 7, {});
  check_fault(schedule, "conflict", "slot 2: node 7 listens to two couplers, on inputs 0 and 3");
}

BOOST_AUTO_TEST_CASE(listening_to_the_wrong_coupler_receives_nothing) {
  planning::Schedule schedule(shape.nodes());
  schedule.send(0, 0, 1, {}, 9);
  schedule.receive(4, 0, 2, {}, 9, hal::Action::take_add);
  check_fault(schedule, "misdelivery", "slot 1: node 4 expects packet 9, but nothing arrived");
}

BOOST_AUTO_TEST_CASE(a_kernel_that_handles_errors_is_told_of_corrupt_and_missing_frames) {
  planning::Schedule schedule(shape.nodes());
  shape.join(schedule, 0, 0, 4, {});
  schedule.receive(5, 0, 2, {}, 99, hal::Action::take_add);
  systems::System system(
      "system", testbench::plan_with("fabric.kind=pops fabric.d=4 fabric.g=4 faults.ber=0.3",
                                     std::make_unique<OwnSchedule>(schedule, run_table_and_report_errors)));
  systems::simulate();
  BOOST_TEST(system.result().passed());
  const auto errors_of = [&system](core::NodeId node) {
    const hal::Memory memory = system.memory(node).view();
    return memory[memory.job<comm::Table>().cells][0];
  };
  BOOST_TEST(errors_of(0) == 0);
  BOOST_TEST(errors_of(4) == (hal::error::frame_corrupt << 8 | 1));
  BOOST_TEST(errors_of(5) == (hal::error::frame_missing << 8 | 1));
}

BOOST_AUTO_TEST_CASE(a_short_slot_misses_its_deadline_and_the_advice_is_tight) {
  const std::string sum = "fabric.kind=pops fabric.d=4 fabric.g=4 workload.problems=3 fabric.slot_ns=";
  const testbench::Outcome late = testbench::run(sum + "400");
  BOOST_TEST(late.exit_status == 1);
  BOOST_TEST(late.text("status") == "missed-deadline");
  BOOST_TEST(!late.flag("verified"));
  BOOST_TEST(late.says("task scheduled_sum"));

  const double shortest = std::stod(late.err.substr(late.err.rfind('=') + 1));
  testbench::run_verified(sum + std::to_string(shortest));
  BOOST_TEST(testbench::run(sum + std::to_string(shortest - 0.001)).exit_status == 1);
  BOOST_TEST(testbench::run(sum + "1").exit_status == 1);
  testbench::check_refused("run node.offload=true " + sum + "100", {"fabric.slot_ns", "177.793"});
}

BOOST_AUTO_TEST_CASE(a_slot_is_the_sum_of_its_parts) {
  const testbench::Outcome outcome = testbench::run_verified(
      "fabric.kind=pops fabric.d=2 fabric.g=1 fabric.slot_bytes=12 fabric.framing_bytes=3 "
      "optics.rate_gbps=10 "
      "fabric.fibre_m=29.9792458 optics.fibre_index=1.5 optics.laser_turn_on_ns=1 "
      "optics.receiver_settling_ns=2 "
      "optics.clock_recovery_ns=3 node.cost_table=pc node.clock_mhz=500");
  BOOST_TEST(outcome.number("slot_ns.guard") == 6);
  BOOST_TEST(outcome.number("slot_ns.serialisation") == 12);
  BOOST_TEST(outcome.number("slot_ns.flight") == 150);
  // A send costs an interrupt, a context switch, a table step and five register accesses, at 2 ns each.
  BOOST_TEST(outcome.number("slot_ns.work") == 16);
  BOOST_TEST(outcome.number("slot_ns.total") == 184);
}

BOOST_AUTO_TEST_SUITE_END()
