
#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(energy)

using namespace lightloom::testbench;
using boost::test_tools::tolerance;
using Record = lightloom::scenario::Value::Record;

const std::string pops = "fabric.kind=pops fabric.d=4 fabric.g=4 ";
const std::vector<std::string> all_fabrics{
    pops, "fabric.kind=sparse-torus fabric.side=4 fabric.dims=3 ",
    "fabric.kind=scopin fabric.cluster_size=4 fabric.rows=2 fabric.cols=2 ",
    "fabric.kind=highway fabric.nodes=16 ", "fabric.kind=packet fabric.topology=mesh:4x4 "};

BOOST_AUTO_TEST_CASE(one_packet_costs_what_a_hand_calculation_says) {
  const Outcome one =
      run_verified(pops + "workload.kind=traffic workload.senders=0 workload.messages=1 optics.laser_dbm=0");
  const double seconds = one.number("time_ns") * 1e-9;
  // The laser emits 1 mW at an efficiency of 0.25, for 8 ns of guard time and 320 bits at 2 Gb/s.
  const double laser_j = 4e-3 * 168e-9;
  BOOST_TEST(one.number("energy.breakdown.laser") == laser_j, tolerance(1e-9));
  BOOST_TEST(one.number("energy.parts.modulation.dynamic_j") == 320 * 0.405e-12, tolerance(1e-9));
  BOOST_TEST(one.number("energy.parts.reception.dynamic_j") == 320 * 0.74e-12, tolerance(1e-9));
  const double static_j = (64 + 64) * 0.1e-3 * seconds;
  BOOST_TEST(one.number("energy.static_j") == static_j, tolerance(1e-9));
  BOOST_TEST(one.number("energy.pj_per_bit") == (laser_j + 320 * 1.145e-12 + static_j) * 1e12 / 256,
             tolerance(1e-9));
}

BOOST_AUTO_TEST_CASE(the_parts_add_up_on_every_fabric) {
  for (const std::string& fabric : all_fabrics) {
    BOOST_TEST_CONTEXT(fabric) {
      const Outcome busy = run_verified(fabric + "workload.kind=all-to-all");
      double sum = 0;
      for (const auto& [name, joules] : std::get<Record>(busy.field("energy.breakdown").content())) {
        sum += std::get<double>(joules.content());
        BOOST_TEST(busy.number("energy.parts." + name + ".dynamic_j") > 0, name << " does no work");
      }
      const double total = busy.number("energy.total_j");
      BOOST_TEST(sum == total, tolerance(1e-12));
      BOOST_TEST(busy.number("energy.static_j") + busy.number("energy.dynamic_j") == total, tolerance(1e-12));
      BOOST_TEST(busy.number("energy.mean_w") * busy.number("time_ns") * 1e-9 == total, tolerance(1e-12));
      BOOST_TEST(busy.number("energy.mean_lasers_lit") <= busy.number("energy.lasers_lit"));
    }
  }
}

BOOST_AUTO_TEST_CASE(an_idle_network_has_no_dynamic_energy) {
  for (const std::string& fabric : all_fabrics) {
    const Outcome idle = run(fabric + "workload.kind=traffic workload.load=0");
    BOOST_TEST(idle.number("energy.dynamic_j") == 0, fabric);
    BOOST_TEST(idle.number("energy.static_j") > 0, fabric);
    BOOST_TEST(!idle.json.number("energy.pj_per_bit"));
  }
}

BOOST_AUTO_TEST_CASE(lasers_are_gated_or_always_on) {
  const Outcome gated = run_verified(pops);
  BOOST_TEST(gated.number("energy.lasers") == 64);
  BOOST_TEST(gated.number("energy.lasers_lit") == 16);
  BOOST_TEST(gated.number("energy.laser_w") == 16 * 0.4, tolerance(1e-9));
  BOOST_TEST(gated.number("energy.parts.laser.static_j") == 0);

  const Outcome always_on = run_verified(pops + "energy.lasers=always-on");
  BOOST_TEST(always_on.number("energy.lasers_lit") == 64);
  BOOST_TEST(always_on.number("energy.parts.laser.mean_w") == 64 * 0.4, tolerance(1e-9));
  BOOST_TEST(always_on.number("energy.parts.laser.dynamic_j") == 0);
  BOOST_TEST(gated.number("slot_ns.guard") - always_on.number("slot_ns.guard") == 2);
}

BOOST_AUTO_TEST_CASE(a_key_for_absent_hardware_is_refused) {
  for (const std::string key :
       {"energy.tuning_mw", "energy.switch_mw", "energy.amplifier_mw", "energy.wire_pj_per_bit",
        "energy.crosspoint_mw", "optics.laser_tuning_ns", "optics.noise_figure_db"}) {
    check_refused(std::string("run ").append(pops).append(key).append("=1"), {key, "no effect"});
  }
  check_refused("run " + pops + "workload.kind=traffic energy.processor_mw=1", {"no effect"});
  check_refused("run " + pops + "energy.lasers=always-on optics.laser_turn_on_ns=1", {"no effect"});
  check_refused("run " + all_fabrics.back() + "energy.lasers=gated", {"no effect"});
}

BOOST_AUTO_TEST_CASE(each_bound_of_a_shipped_testbench_can_fail_it) {
  for (const std::string name : {"pops_testbench.toml", "scopin_testbench.toml"}) {
    const std::string file = source_path("platforms/examples/" + name).string();
    const Outcome held = lightloom::testbench::lightloom(std::vector<std::string>{"run", file, "--json"});
    BOOST_TEST(held.exit_status == 0);
    BOOST_TEST(std::get<Record>(held.field("scenario.expect").content()).size() == 5U);
    const std::vector<std::pair<std::string, std::string>> changes{
        {"expect.min_margin_db", "optics.penalty_db=2"},
        {"expect.max_ber", "optics.penalty_db=6.5"},
        {"expect.max_laser_w", "energy.laser_efficiency=0.2"},
        {"expect.max_power_w", "energy.receiver_mw=5"},
        {"expect.max_pj_per_bit", "energy.modulation_pj_per_bit=10"}};
    for (const auto& [bound, change] : changes) {
      const Outcome broken =
          lightloom::testbench::lightloom(std::vector<std::string>{"run", file, change, "--json"});
      BOOST_TEST(broken.exit_status == 1, name << ' ' << change);
      BOOST_TEST(broken.err.find(bound) != std::string::npos, name << ' ' << change << ": " << broken.err);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
