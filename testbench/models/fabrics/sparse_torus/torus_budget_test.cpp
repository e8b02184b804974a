#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(torus_budget)

using namespace lightloom::testbench;
using boost::test_tools::tolerance;

/// The longest path has 16 links. The two ends and the reserve take 4.5 dB.
const std::string one_message =
    "fabric.kind=sparse-torus fabric.side=8 fabric.dims=3 workload.kind=traffic workload.messages=1 "
    "workload.senders=0 ";
const std::string no_fibre_loss = one_message + "optics.fibre_db_per_km=0 ";

BOOST_AUTO_TEST_CASE(every_router_of_the_longest_path_counts) {
  const Outcome outcome = run(no_fibre_loss + "fabric.router_db=1.25");
  BOOST_TEST(outcome.number("budget.loss_db") == 4.5 + 16 * 1.25, tolerance(1e-9));
  BOOST_TEST(outcome.number("hardware.routers") == 512);
  BOOST_TEST(outcome.number("hardware.transmitters") == 64 * 3);
}

BOOST_AUTO_TEST_CASE(light_spends_each_slot_in_fibre) {
  // A slot of 1000 ns is 199.862 m. The light is dropped after 15 of them and one more link.
  const Outcome outcome = run(one_message +
                              "fabric.router_db=0 optics.fibre_db_per_km=2 optics.fibre_index=1.5 "
                              "fabric.slot_ns=1000 fabric.link_m=10");
  BOOST_TEST(outcome.number("budget.loss_db") == 4.5 + 2 * (15 * 0.199862 + 0.010), tolerance(1e-5));
  BOOST_TEST(outcome.number("torus.delay_line_m") == 189.862, tolerance(1e-5));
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
  BOOST_TEST(
      run(lossy + "fabric.amplifier_spacing=4 fabric.amplifier_noise_db=15").number("budget.margin_db") <
      amplified.number("budget.margin_db"));

  // Amplifiers follow links 3, 6, 8, 11 and 14.
  const Outcome uneven = run(lossy + "fabric.amplifier_spacing=3 fabric.amplifier_gain_db=7");
  BOOST_TEST(uneven.number("budget.loss_db") == 4.5 + 16 * 3 - 5 * 7, tolerance(1e-9));
}

BOOST_AUTO_TEST_CASE(the_defaults_close_with_full_frames_on_the_longest_paths) {
  // The processor's work on full frames lengthens the slot, and so the delay lines.
  const Outcome outcome = run_verified(
      "fabric.kind=sparse-torus fabric.side=64 fabric.dims=2 workload.kind=all-to-all "
      "workload.vector_length=8");
  BOOST_TEST(outcome.flag("budget.closes"));
}

BOOST_AUTO_TEST_CASE(amplifier_keys_without_effect_are_refused) {
  check_refused("run " + one_message + "fabric.amplifier_gain_db=3",
                {"fabric.amplifier_gain_db", "not used"});
  check_refused("run " + one_message + "fabric.amplifier_spacing=9",
                {"fabric.amplifier_spacing", "fabric.side"});
}

BOOST_AUTO_TEST_SUITE_END()
