#include <boost/test/unit_test.hpp>

#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/testbench/models/adapters/bus_driver.hpp"
#include "lightloom/testbench/support/program.hpp"
#include "lightloom/testbench/support/reports.hpp"

namespace lightloom::testbench {
namespace {

constexpr adapters::InterconnectConfig loose_mode{.allow_dmi = true, .loosely_timed = true};

/// The same accesses on two copies of a fabric, one in each mode.
struct BothModes {
  BothModes(const std::string& settings, const BusDriver::Config& accesses, std::uint32_t initiators)
      : exact("exact", scenario::split(settings, " "), {}, accesses, initiators),
        loose("loose", scenario::split(settings, " "), loose_mode, accesses, initiators) {
    sc_core::sc_start();
  }

  void check(const char* field, double percent) {
    BOOST_TEST_CONTEXT(field) {
      BOOST_CHECK_CLOSE(loose.network.report().number(field).value(),
                        exact.network.report().number(field).value(), percent);
    }
  }

  BusPlatform exact;
  BusPlatform loose;
};

/// One initiator never contends, so the estimates must be all but exact, even in step with the slots.
void check_one_initiator(const std::string& settings, const BusDriver::Config& accesses = {1000}) {
  BothModes modes(settings, accesses, 1);
  BOOST_CHECK_CLOSE(modes.loose.mean_delay_ns(), modes.exact.mean_delay_ns(), 1);
  for (const char* field : {"messages.delivered", "messages.delivered_bytes", "hops"}) modes.check(field, 0);
  for (const char* field : {"time_ns", "latency_ns.mean", "energy.total_j"}) modes.check(field, 2);
}

void check_low_load(const std::string& settings, double gap_ns) {
  BothModes modes(settings, {300, gap_ns}, 8);
  BOOST_CHECK_CLOSE(modes.loose.mean_delay_ns(), modes.exact.mean_delay_ns(), 10);
  modes.check("energy.dynamic_j", 10);
}

constexpr const char* loose_pops = "fabric.kind=pops fabric.d=4 fabric.g=2";
constexpr const char* loose_torus = "fabric.kind=sparse-torus fabric.side=3 fabric.dims=3";
constexpr const char* loose_scopin = "fabric.kind=scopin fabric.cluster_size=2 fabric.rows=2 fabric.cols=2";
constexpr const char* loose_highway = "fabric.kind=highway fabric.nodes=8";
constexpr const char* loose_mesh = "fabric.kind=packet fabric.topology=mesh:3x3";

}  // namespace

BOOST_AUTO_TEST_SUITE(loosely_timed)

BOOST_AUTO_TEST_CASE(one_initiator_on_pops) { check_one_initiator(loose_pops); }
BOOST_AUTO_TEST_CASE(one_initiator_with_tdma) {
  check_one_initiator(loose_pops + std::string(" fabric.access=tdma"), {1000, 500});
}
BOOST_AUTO_TEST_CASE(one_initiator_on_sparse_torus) { check_one_initiator(loose_torus); }
BOOST_AUTO_TEST_CASE(one_initiator_on_scopin) { check_one_initiator(loose_scopin); }
BOOST_AUTO_TEST_CASE(one_initiator_on_highway) { check_one_initiator(loose_highway); }
BOOST_AUTO_TEST_CASE(one_initiator_with_long_bursts) { check_one_initiator(loose_mesh, {300, 7, 1000}); }
BOOST_AUTO_TEST_CASE(one_initiator_on_a_fast_link_at_1_fs) {
  sc_core::sc_set_time_resolution(1, sc_core::SC_FS);
  check_one_initiator("fabric.kind=link optics.preset=400g-dr4 fabric.fibre_m=500");
}

BOOST_AUTO_TEST_CASE(low_load_on_pops) { check_low_load(loose_pops, 5000); }
BOOST_AUTO_TEST_CASE(low_load_on_sparse_torus) { check_low_load(loose_torus, 5000); }
BOOST_AUTO_TEST_CASE(low_load_on_scopin) { check_low_load(loose_scopin, 30'000); }
BOOST_AUTO_TEST_CASE(low_load_on_highway) { check_low_load(loose_highway, 5000); }
BOOST_AUTO_TEST_CASE(low_load_on_packet) { check_low_load(loose_mesh, 100); }

BOOST_AUTO_TEST_CASE(an_access_never_waits_and_the_report_says_so) {
  BusPlatform platform("platform", scenario::split(loose_pops, " "), loose_mode, {100});
  sc_core::sc_start();
  BOOST_TEST(sc_core::sc_time_stamp() == sc_core::SC_ZERO_TIME);
  const embed::Report report = platform.network.report();
  BOOST_CHECK_CLOSE(report.number("time_ns").value(), 100 * platform.mean_delay_ns(), 1e-9);
  BOOST_TEST(report.json().find("200 messages were loosely timed") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_dmi_grant_has_the_latency_of_a_word) {
  BusPlatform platform("platform", {"fabric.kind=packet", "fabric.topology=mesh:2"}, loose_mode, {0});
  sc_core::sc_start();
  tlm::tlm_generic_payload payload;
  payload.set_address(0x1000);
  tlm::tlm_dmi dmi;
  BOOST_TEST_REQUIRE(platform.drivers[0].socket->get_direct_mem_ptr(payload, dmi));
  // Each way takes 9 cycles and one per flit, and there are 4 flits in all. The request first waits half a
  // cycle for the clock, and the memory takes 10 ns.
  BOOST_TEST(dmi.get_read_latency() == sc_core::sc_time(32.5, sc_core::SC_NS));
  BOOST_TEST(dmi.get_write_latency() == dmi.get_read_latency());
  BOOST_TEST(platform.network.report().number("messages.created").value() == 0);
}

BOOST_AUTO_TEST_CASE(a_dead_path_is_an_error_as_in_the_exact_mode) {
  expect_reports("/lightloom/link-down");
  BothModes modes(loose_scopin + std::string(" faults.lasers=3"), {200}, 1);
  BOOST_TEST(modes.loose.drivers[0].failures > 0U);
  BOOST_TEST(modes.loose.drivers[0].failures == modes.exact.drivers[0].failures);
  BOOST_TEST(!modes.loose.network.report().passed());
}

BOOST_AUTO_TEST_CASE(a_chance_bit_error_does_not_become_the_estimate) {
  BusPlatform clean("clean", scenario::split(loose_pops, " "), loose_mode, {1000});
  BusPlatform noisy("noisy", scenario::split(loose_pops + std::string(" faults.ber=5e-4"), " "), loose_mode,
                    {1000});
  sc_core::sc_start();
  BOOST_TEST(noisy.mean_delay_ns() == clean.mean_delay_ns());
}

BOOST_AUTO_TEST_CASE(a_fabric_that_reconfigures_is_refused) {
  embed::Network network("network", {"fabric.kind=packet", "fabric.topology=hypercube:4",
                                     "fabric.reconfigure_to=torus:4x4", "fabric.reconfigure_at_ns=1000"});
  BOOST_CHECK_THROW(adapters::Interconnect<32>("bus", network.medium(), loose_mode), std::invalid_argument);
}

BOOST_AUTO_TEST_CASE(a_fabric_whose_parts_fail_is_refused) {
  write_file("f.csv", "5,fail,link:0-1\n");
  embed::Network network("network", {"fabric.kind=link", "faults.script=" + (scratch() / "f.csv").string()});
  BOOST_CHECK_THROW(adapters::Interconnect<32>("bus", network.medium(), loose_mode), std::invalid_argument);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lightloom::testbench
