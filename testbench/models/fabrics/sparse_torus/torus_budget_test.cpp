#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(torus_budget)

using namespace lightloom::testbench;
using boost::test_tools::tolerance;

/// The longest path has 16 links. The losses at its two ends and the reserve add up to 4.5 dB.
const std::string one_message =
    "fabric.kind=sparse-torus fabric.side=8 fabric.dims=3 workload.kind=traffic workload.messages=1 "
    "workload.senders=0 ";
const std::string no_fibre_loss = one_message + "optics.fibre_db_per_km=0 fabric.delay_line_db=0 ";

BOOST_AUTO_TEST_CASE(every_router_of_the_longest_path_counts) {
  const Outcome outcome = run(no_fibre_loss + "fabric.router_db=1.25");
  BOOST_TEST(outcome.number("budget.loss_db") == 4.5 + 16 * 1.25, tolerance(1e-9));
  BOOST_TEST(outcome.number("hardware.routers") == 512);
  BOOST_TEST(outcome.number("hardware.transmitters") == 64 * 3);
}

BOOST_AUTO_TEST_CASE(light_is_dropped_before_the_last_delay_line) {
  const Outcome outcome = run(
      one_message + "fabric.router_db=0 fabric.delay_line_db=0.5 optics.fibre_db_per_km=2 fabric.link_m=10");
  BOOST_TEST(outcome.number("budget.loss_db") == 4.5 + 15 * 0.5 + 16 * 0.02, tolerance(1e-9));
}

BOOST_AUTO_TEST_CASE(a_slot_too_long_for_the_delay_lines_is_reported) {
  // A slot of 10 us corresponds to 1998.6 m of this fibre, and the link itself provides 2 m.
  const Outcome slow =
      lightloom::testbench::lightloom("run " + one_message + "optics.fibre_index=1.5 fabric.slot_ns=10000");
  BOOST_TEST(slow.says("delay lines of 1997 m, which lose 0.40 dB"));
  BOOST_TEST(!lightloom::testbench::lightloom("run " + one_message).says("delay lines of"));
}

BOOST_AUTO_TEST_CASE(amplifiers_close_a_lossy_path_and_add_noise) {
  const std::string lossy = no_fibre_loss + "fabric.router_db=3 optics.laser_dbm=0 ";
  const Outcome bare = run(lossy);
  const Outcome amplified = run(lossy + "fabric.amplifier_spacing=4");
  BOOST_TEST(!bare.flag("budget.closes"));
  BOOST_TEST(amplified.flag("budget.closes"));
  BOOST_TEST(amplified.number("budget.loss_db") == 4.5 + 4 * 3, tolerance(1e-9));
  BOOST_TEST(amplified.number("hardware.amplifiers") == 512 * 3 / 4);
  BOOST_TEST(amplified.number("budget.sensitivity_dbm") > bare.number("budget.sensitivity_dbm"));
  BOOST_TEST(run(lossy + "fabric.amplifier_spacing=4 optics.noise_figure_db=15").number("budget.margin_db") <
             amplified.number("budget.margin_db"));

  // Amplifiers follow links 3, 6, 8, 11 and 14.
  const Outcome uneven = run(lossy + "fabric.amplifier_spacing=3 fabric.amplifier_gain_db=7");
  BOOST_TEST(uneven.number("budget.loss_db") == 4.5 + 16 * 3 - 5 * 7, tolerance(1e-9));
}

BOOST_AUTO_TEST_CASE(a_run_succeeds_at_the_budgets_minimum_laser_power) {
  const std::string torus = "fabric.kind=sparse-torus fabric.side=32 fabric.dims=2 optics.laser_dbm=auto ";
  const Outcome outcome = run_verified(torus + "workload.kind=all-to-all workload.vector_length=8");
  BOOST_TEST(outcome.flag("budget.closes"));
  BOOST_TEST(outcome.number("budget.margin_db") < 0.02);
  BOOST_TEST(outcome.number("budget.loss_db") ==
             lightloom::testbench::lightloom("budget " + torus + "--json").number("budget.loss_db"));
}

BOOST_AUTO_TEST_CASE(amplifier_keys_without_effect_are_refused) {
  check_refused("run " + one_message + "fabric.amplifier_gain_db=3",
                {"fabric.amplifier_gain_db", "not used"});
  check_refused("run " + one_message + "fabric.amplifier_spacing=9",
                {"fabric.amplifier_spacing", "fabric.side"});
}

BOOST_AUTO_TEST_SUITE_END()
