#include <boost/test/unit_test.hpp>

#include "lightloom/models/core/module_array.hpp"
#include "lightloom/platforms/embed/embed.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/testbench/models/adapters/random_initiator.hpp"
#include "lightloom/testbench/support/program.hpp"
#include "lightloom/testbench/support/reports.hpp"

namespace lightloom::testbench {
namespace {

constexpr const char* stressed_pops = "fabric.kind=pops fabric.d=2 fabric.g=3";

std::set<std::string> transitions_of(const core::ModuleArray<ProtocolChecker<64>>& checkers) {
  std::set<std::string> transitions;
  for (std::size_t index = 0; index < checkers.size(); ++index) {
    const ProtocolChecker<64>& checker = checkers[index];
    BOOST_TEST(checker.violations.empty(), scenario::joined(checker.violations));
    BOOST_TEST(checker.idle());
    transitions.insert(checker.transitions.begin(), checker.transitions.end());
  }
  return transitions;
}

/// Runs a random initiator and a random memory at every node, with a protocol checker on every hop.
embed::Report stress(const std::string& settings, bool links_fail = false) {
  constexpr unsigned transactions = 150;
  embed::Network network("network", scenario::split(settings, " "));
  adapters::Interconnect<64> bus("bus", network.medium(), {.outstanding = 3});
  const std::size_t memory_bytes = network.nodes() * RandomInitiator::lanes * RandomInitiator::area_bytes;
  std::vector<unsigned char> shadow(network.nodes() * memory_bytes);
  core::ModuleArray<RandomInitiator> initiators("initiator");
  core::ModuleArray<RandomMemory> memories("memory");
  core::ModuleArray<ProtocolChecker<64>> initiator_side("initiator_side");
  core::ModuleArray<ProtocolChecker<64>> target_side("target_side");
  for (unsigned node = 0; node < network.nodes(); ++node) {
    const RandomInitiator::Config config{node, memory_bytes, transactions, links_fail};
    initiators.add(config, shadow).socket.bind(initiator_side.add().in);
    initiator_side[node].out.bind(bus.target_socket[node]);
    bus.initiator_socket[node].bind(target_side.add().in);
    target_side[node].out.bind(memories.add(memory_bytes, node).socket);
    bus.map(node * memory_bytes, memory_bytes, node);
  }
  sc_core::sc_start();

  unsigned failed = 0;
  for (unsigned node = 0; node < network.nodes(); ++node) {
    BOOST_TEST(initiators[node].completed == 2 * transactions);
    BOOST_TEST(initiators[node].freed == 2 * transactions);
    BOOST_TEST(initiators[node].wrong == 0U);
    failed += initiators[node].failed;
    const std::vector<unsigned char>& bytes = memories[node].bytes;
    if (!links_fail) BOOST_TEST(std::equal(bytes.begin(), bytes.end(), &shadow[node * memory_bytes]));
  }
  const std::set<std::string> initiator_transitions{
      "b_transport",         "BEGIN_REQ accepted",   "END_REQ accepted",  "BEGIN_RESP accepted",
      "BEGIN_RESP END_RESP", "BEGIN_RESP completed", "END_RESP completed"};
  const std::set<std::string> target_transitions{
      "b_transport",          "BEGIN_REQ accepted",  "BEGIN_REQ END_REQ",
      "BEGIN_REQ BEGIN_RESP", "BEGIN_REQ completed", "END_REQ accepted",
      "BEGIN_RESP completed", "END_RESP accepted",   "END_RESP completed"};
  BOOST_TEST((transitions_of(initiator_side) == initiator_transitions));
  BOOST_TEST((transitions_of(target_side) == target_transitions));

  const embed::Report report = network.report();
  const bool losses_are_allowed = settings.find("faults.unreachable=drop") != std::string::npos;
  BOOST_TEST(report.passed() == (!links_fail || losses_are_allowed));
  BOOST_TEST(report.number("messages.dropped").value() == failed);
  BOOST_TEST(report.number("messages.pending").value() == 0);
  BOOST_TEST(report.number("hops").value() > 0);
  return report;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(random_tlm)

BOOST_AUTO_TEST_CASE(on_pops) { stress(stressed_pops); }
BOOST_AUTO_TEST_CASE(on_sparse_torus) { stress("fabric.kind=sparse-torus fabric.side=4 fabric.dims=2"); }
BOOST_AUTO_TEST_CASE(on_scopin) {
  stress("fabric.kind=scopin fabric.cluster_size=2 fabric.rows=2 fabric.cols=2");
}
BOOST_AUTO_TEST_CASE(on_highway) { stress("fabric.kind=highway fabric.nodes=5"); }
BOOST_AUTO_TEST_CASE(on_packet) { stress("fabric.kind=packet fabric.topology=mesh:3x2"); }

BOOST_AUTO_TEST_CASE(at_1_fs) {
  sc_core::sc_set_time_resolution(1, sc_core::SC_FS);
  stress(stressed_pops);
}

BOOST_AUTO_TEST_CASE(at_1_ns) {
  sc_core::sc_set_time_resolution(1, sc_core::SC_NS);
  stress(stressed_pops);
}

BOOST_AUTO_TEST_CASE(with_the_smallest_queues) {
  stress(std::string(stressed_pops) + " messages.queue=1 messages.window_packets=1");
}

BOOST_AUTO_TEST_CASE(with_bit_errors) {
  BOOST_TEST(
      stress(std::string(stressed_pops) + " faults.ber=2e-4").number("messages.retransmitted").value() > 0);
}

BOOST_AUTO_TEST_CASE(each_lost_message_is_one_generic_error) {
  expect_reports("/lightloom/link-down");
  const embed::Report report =
      stress(std::string(stressed_pops) + " faults.ber=2e-4 messages.retries=0", true);
  BOOST_TEST(report.number("messages.dropped").value() > 0);
}

BOOST_AUTO_TEST_CASE(a_failed_coupler_is_bypassed_and_a_dead_laser_gives_errors) {
  write_file("f.csv", "20000,fail,coupler:0-1\n40000,fail,laser:2\n");
  const embed::Report report = stress(
      std::string(stressed_pops) + " faults.unreachable=drop faults.script=" + (scratch() / "f.csv").string(),
      true);
  BOOST_TEST(report.number("faults.relayed_packets").value() > 0);
  BOOST_TEST(report.number("messages.dropped").value() > 0);
}

BOOST_AUTO_TEST_CASE(the_checker_finds_a_broken_exclusion_rule) {
  Scripted initiator("initiator");
  ProtocolChecker<64> checker("checker");
  RandomMemory memory("memory", 16, 1);
  initiator.socket.bind(checker.in);
  checker.out.bind(memory.socket);
  struct : tlm::tlm_mm_interface {
    void free(Payload* /*payload*/) override {}
  } manager;
  std::array<Payload, 8> payloads;
  unsigned char byte = 0;
  initiator.script = [&] {
    for (Payload& payload : payloads) {
      Scripted::fill(payload, tlm::TLM_READ_COMMAND, 0, &byte, 1);
      payload.set_mm(&manager);
      payload.acquire();
      tlm::tlm_phase phase = tlm::BEGIN_REQ;
      sc_core::sc_time delay;
      initiator.socket->nb_transport_fw(payload, phase, delay);
    }
  };
  sc_core::sc_start();
  BOOST_TEST(std::ranges::count(checker.violations, "checker: request exclusion") > 0);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lightloom::testbench
