#include "lightloom/testbench/models/node/firmware/messaging.hpp"

#include <deque>
#include <regex>
#include <sstream>
#include <systemc>

#include <boost/test/unit_test.hpp>

#include "lightloom/kernels/comm/messenger.hpp"
#include "lightloom/platforms/debug/kernel_console.hpp"
#include "lightloom/testbench/models/node/firmware_support.hpp"

BOOST_AUTO_TEST_SUITE(kernel_services)

using namespace lightloom;
using namespace lightloom::testbench;
using Scenario = MessagingJob::Scenario;

/// Builds one native system and one that runs firmware.
std::deque<BareSystem> on_both_processors(const std::string& fabric, Scenario scenario) {
  std::deque<BareSystem> runs;
  runs.emplace_back(fabric + " node.cost_table=cortex-m3", use_network);
  runs.emplace_back(fabric + as_firmware(test_image("messaging")));
  for (BareSystem& run : runs) {
    for (core::NodeId node = 0; node < run.system.processors().size(); ++node)
      run.job<MessagingJob>(node).scenario = scenario;
  }
  return runs;
}

BOOST_AUTO_TEST_CASE(one_task_sends_while_another_receives) {
  std::deque<BareSystem> runs = on_both_processors(two_nodes, Scenario::two_tasks);
  systems::simulate();
  for (BareSystem& run : runs) {
    run.require_passed();
    BOOST_TEST(run.job<MessagingJob>(0).values[0] == 42U);
  }
}

BOOST_AUTO_TEST_CASE(a_message_overtakes_one_on_another_stream) {
  std::deque<BareSystem> runs = on_both_processors(two_nodes, Scenario::two_streams);
  systems::simulate();
  for (BareSystem& run : runs) {
    run.require_passed();
    BOOST_TEST(run.job<MessagingJob>(1).values[0] == 42U);
    BOOST_TEST(run.job<MessagingJob>(1).buffer.back() == 42U);
  }
}

BOOST_AUTO_TEST_CASE(a_kernel_survives_a_dead_link_by_its_error_path) {
  std::deque<BareSystem> runs = on_both_processors(
      "fabric.kind=scopin fabric.cluster_size=2 fabric.rows=1 fabric.cols=2 faults.fibres=0-1 "
      "messages.retries=5",
      Scenario::dead_link);
  systems::simulate();
  for (BareSystem& run : runs) {
    const scenario::Result result = run.require_passed();
    BOOST_TEST(result.messages.dropped == 1U);
    const auto& sender = run.job<MessagingJob>(0).values;
    const std::array expected{
        42U, static_cast<unsigned>(comm::Status::link_down), 2U, 5U, 1U, unsigned{LIGHTLOOM_IRQ_ERROR}, 0U,
        0U};
    BOOST_TEST(sender == expected, boost::test_tools::per_element());
    BOOST_TEST(run.job<MessagingJob>(1).values[0] == 42U);
    // The timeout has withdrawn node 2's receive.
    BOOST_TEST(run.job<MessagingJob>(2).values[1] == static_cast<unsigned>(comm::Status::timed_out));
    BOOST_TEST(run.job<MessagingJob>(2).values[2] == 0U);
  }
}

BOOST_AUTO_TEST_CASE(both_ends_learn_of_a_message_that_fails_part_way) {
  std::deque<BareSystem> runs =
      on_both_processors(two_nodes + " faults.ber=2e-4 messages.retries=0", Scenario::noisy_link);
  systems::simulate();
  for (BareSystem& run : runs) {
    BOOST_TEST(run.require_passed().messages.dropped == 1U);
    for (const core::NodeId node : {0U, 1U}) {
      const auto& values = run.job<MessagingJob>(node).values;
      BOOST_TEST(values[0] == static_cast<unsigned>(comm::Status::link_down));
      BOOST_TEST((values[1] > 0) == (node == 1));
      BOOST_TEST(values[2] == node);
      BOOST_TEST(values[3] == static_cast<unsigned>(comm::Status::ok));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_model_raises_one_of_the_users_interrupts) {
  std::deque<BareSystem> runs = on_both_processors(two_nodes, Scenario::device_interrupt);
  sc_core::sc_start(50, sc_core::SC_US);
  for (BareSystem& run : runs) {
    for (const auto& processor : run.system.processors()) processor->raise_interrupt(hal::first_user_line);
  }
  systems::simulate();
  for (BareSystem& run : runs) {
    run.require_passed();
    const std::uint32_t latency = run.job<MessagingJob>(1).values[0] - 10'000;
    BOOST_TEST((latency > 100 && latency < 170), latency);
  }
}

BOOST_AUTO_TEST_CASE(the_c_driver_runs_a_bsp_exchange) {
  std::deque<BareSystem> runs =
      on_both_processors("fabric.kind=highway fabric.nodes=5 messages.queue=2", Scenario::c_exchange);
  systems::simulate();
  for (BareSystem& run : runs) {
    run.require_passed();
    for (core::NodeId node = 0; node < 5; ++node) {
      BOOST_TEST(run.job<MessagingJob>(node).values[1] == 7U * (1 + 2 + 3 + 4 + 5));
      BOOST_TEST(run.job<MessagingJob>(node).values[2] == 0b11111U);
    }
  }
}

BOOST_AUTO_TEST_CASE(kernels_print_whole_lines_with_their_node_and_time) {
  std::deque<BareSystem> runs = on_both_processors(two_nodes, Scenario::prints);
  std::ostringstream printed;
  debug::simulate_with_console(printed, {&runs.front().system, &runs.back().system});
  for (BareSystem& run : runs) run.require_passed();
  // The 200,000 cycles between the two parts of the first line take 1 ms.
  const std::regex line(R"(\[node ([01]) at 10\d{5}\.0 ns\] (node \1 says 42|unfinished)\n)");
  BOOST_TEST(std::regex_replace(printed.str(), line, ".") == "........", printed.str());
}

BOOST_AUTO_TEST_CASE(misuse_of_the_nic_names_the_function_and_the_registers) {
  std::deque<BareSystem> runs = on_both_processors(two_nodes, Scenario::misuses);
  systems::simulate();
  const std::string failure = runs.back().system.result().failures.at(0);
  const std::regex expected(
      "node 0 gave the unknown command 99; firmware messaging was at 0x0000[0-9a-f]{4} in "
      "lightloom::testbench::messaging::give_unknown_command; r0=.*=0x63 .* pc=0x[0-9a-f]+ xpsr=0x[0-9a-f]+");
  BOOST_TEST(std::regex_match(failure, expected), failure);
}

rt::Routine poll_for_ever(rt::Task& task) {
  while (task.port().read(hal::Register::irq_pending) == 0) {
  }
  co_return;
}

BOOST_AUTO_TEST_CASE(at_scale_a_native_kernel_that_polls_the_nic_is_told_to_await) {
  BareSystem run(two_nodes, poll_for_ever);
  systems::simulate();
  const scenario::Result result = run.system.result();
  BOOST_TEST(result.status == "firmware-fault");
  BOOST_TEST(result.failures.at(0).find("without an await") != std::string::npos);
}

BOOST_AUTO_TEST_SUITE_END()
