#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/support/program.hpp"
#include "lightloom/testbench/support/tapped_fabric.hpp"

BOOST_AUTO_TEST_SUITE(verification)

using namespace lightloom;
using namespace lightloom::testbench;

const std::string four_nodes = "fabric.kind=pops fabric.d=2 fabric.g=2 ";

BOOST_AUTO_TEST_CASE(a_run_with_no_message_verifies_nothing) {
  write_file("waits.csv", "time_ns,source,destination,bytes,kind\n10,0,,,wait\n");
  for (const char* idle :
       {"workload.kind=traffic workload.load=0", "workload.kind=replay workload.input=waits.csv"}) {
    const Outcome outcome = run(four_nodes + idle);
    BOOST_TEST(outcome.text("status") == "ok");
    BOOST_TEST(!outcome.flag("verified"));
    BOOST_TEST(outcome.warns("no data was verified"));
  }
}

BOOST_AUTO_TEST_CASE(a_fabric_without_arrived_at_delivers_and_is_checked_against_the_header) {
  TappedFabric tap(four_nodes);
  tap.uses_arrived_at = false;
  tap.on_inject = [](core::Packet& packet) { packet.destination += packet.tag; };
  tap.service().send({.source = 0, .destination = 1, .bytes = 1});
  tap.service().send({.source = 0, .destination = 1, .bytes = 1, .tag = 2});
  systems::simulate();
  BOOST_TEST(tap.result().messages.delivered == 1U);
  BOOST_TEST(tap.result().failures.at(0) == "packet 1 from node 0 to node 1 arrives at node 3");
}

BOOST_AUTO_TEST_CASE(a_packet_that_arrives_twice_is_a_misdelivery) {
  TappedFabric tap(four_nodes);
  tap.copies = 2;
  tap.service().send({.source = 0, .destination = 1, .bytes = 1});
  systems::simulate();
  BOOST_TEST(tap.result().status == "misdelivery");
  BOOST_TEST(tap.result().messages.delivered == 1U);
}

BOOST_AUTO_TEST_CASE(barrier_votes_travel_in_the_packet_payload) {
  TappedFabric tap(four_nodes);
  tap.on_arrival = [](core::Packet& packet) { packet.payload.at(0) |= std::byte{0x80}; };
  for (core::NodeId node = 0; node < 4; ++node)
    tap.service().enter_barrier(node, static_cast<std::uint8_t>(1U << node));
  systems::simulate();
  for (core::NodeId node = 0; node < 4; ++node) BOOST_TEST(tap.service().votes(node) == 0x8f);
}

/// A fabric that accepts packets and never delivers them.
struct BlackHole final : core::Fabric {
  core::NodeId nodes() const override { return 4; }
  std::uint32_t payload_bytes() const override { return 32; }
  void inject(core::PacketPtr /*packet*/) override {}
  core::Time reply_delay(core::NodeId /*source*/, core::NodeId /*destination*/) const override { return 1; }
  std::vector<core::ResourceUse> usage() const override { return {}; }
};

struct BlackHoleDesign final : scenario::FabricDesign {
  std::string title() const override { return "a black hole"; }
  core::NodeId nodes() const override { return 4; }
  double line_rate_gbps() const override { return 1; }
  scenario::HardwareCounts hardware() const override { return {}; }
  std::unique_ptr<core::Fabric> build(core::Context& /*context*/) override {
    return std::make_unique<BlackHole>();
  }
};

BOOST_AUTO_TEST_CASE(steady_traffic_on_a_fabric_that_has_stopped_is_a_stall) {
  scenario::Registry registry = systems::built_in_registry();
  registry.fabrics.push_back(
      {{"hole"}, [](scenario::Scenario&) { return std::make_unique<BlackHoleDesign>(); }});
  systems::System system(
      "system",
      plan_of("fabric.kind=hole workload.kind=traffic workload.warmup_ns=1e4 workload.duration_ns=1e4",
              registry));
  systems::simulate();
  BOOST_TEST(system.result().status == "stall");
}

BOOST_AUTO_TEST_SUITE_END()
