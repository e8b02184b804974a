#include <cmath>

#include <boost/test/unit_test.hpp>

#include "lightloom/models/optics/receiver_noise.hpp"
#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(budget_verdicts)

using namespace lightloom::testbench;
namespace optics = lightloom::optics;

Outcome budget_of(const std::string& settings) {
  return lightloom::testbench::lightloom("budget " + settings + " --json");
}
std::string budget_text(const std::string& settings) {
  return lightloom::testbench::lightloom("budget " + settings).out;
}

const std::string small_pops = "fabric.kind=pops fabric.d=4 fabric.g=4 ";
const std::string small_scopin = "fabric.kind=scopin fabric.cluster_size=4 fabric.rows=4 fabric.cols=4 ";

BOOST_AUTO_TEST_CASE(a_penalty_or_the_reserve_lowers_an_amplified_margin_by_its_value) {
  for (const std::string amplified :
       {"fabric.kind=pops fabric.d=16 fabric.g=16 optics.laser_dbm=-20 optics.gains.pre=30 ",
        "fabric.kind=sparse-torus fabric.side=8 fabric.dims=3 fabric.amplifier_spacing=2 fabric.router_db=5 ",
        "fabric.kind=scopin fabric.cluster_size=2 fabric.rows=8 fabric.cols=8 fabric.routing_node_db=9 "
        "fabric.gain_db=9 ",
        "fabric.kind=highway fabric.nodes=16 optics.gains.pre=30 "}) {
    const double margin = budget_of(amplified).number("budget.margin_db");
    for (const char* five_db :
         {"optics.penalties.dispersion=5", "optics.penalty_db=5", "optics.reserve_db=8"})
      BOOST_TEST(std::abs(margin - budget_of(amplified + five_db).number("budget.margin_db") - 5) < 1e-9,
                 amplified << five_db);
  }
}

// Agrawal, "Fiber-Optic Communication Systems": a preamplifier needs F h nu B (Q^2 + Q sqrt(Bo / B - 1/2)).
BOOST_AUTO_TEST_CASE(a_preamplified_receiver_has_the_textbook_sensitivity) {
  const std::string receiver =
      "fabric.kind=pops fabric.d=1 fabric.g=2 optics.rate_gbps=10 optics.target_ber=1e-12 "
      "optics.noise_figure_db=5 "
      "optics.laser_dbm=auto optics.insertion_db=0 optics.detector_db=0 optics.reserve_db=0 ";
  const auto textbook_dbm = [](double filter_over_rate) {
    constexpr double q = 7.0345;
    return -36.98 + 10 * std::log10(1 + std::sqrt(filter_over_rate - 0.5) / q);
  };
  const Outcome ideal = budget_of(receiver + "optics.gains.preamp=30");
  BOOST_TEST(std::abs(ideal.number("least_laser_dbm") - textbook_dbm(1)) < 0.05);
  BOOST_TEST(ideal.warns("optics.filter_ghz"));
  const Outcome filtered = budget_of(receiver + "optics.gains.preamp=30 optics.filter_ghz=100");
  BOOST_TEST(std::abs(filtered.number("least_laser_dbm") - textbook_dbm(10)) < 0.05);
  BOOST_TEST(!filtered.warns("optics.filter_ghz"));
  check_refused("budget " + receiver + "optics.gains.preamp=30 optics.filter_ghz=5",
                {"no narrower than the signal"});
  check_refused("budget " + receiver + "optics.filter_ghz=100", {"no effect"});
}

// The expected error rates were counted with OptiCommPy's photodiode model at 0.8 A/W and an extinction ratio
// of 10 dB, where shot noise matters.
BOOST_AUTO_TEST_CASE(each_level_has_its_own_shot_noise) {
  const optics::Detector detector{
      .quantum_efficiency = 0.8 / 1.25016, .load_ohm = 50'000, .bandwidth_hz = 7.5e9};
  for (const auto& [dbm, counted] : {std::pair{-37.0, 7.3e-3}, {-36.0, 1.23e-3}, {-35.0, 9.55e-5}}) {
    const optics::Eye eye =
        eye_at(optics::Dbm{dbm}.watts(), detector, {.extinction_ratio = optics::Decibels{10}});
    BOOST_CHECK_CLOSE(optics::ber_of_q(eye.q()), counted, 8);
  }
}

BOOST_AUTO_TEST_CASE(the_highways_nearest_receiver_overloads) {
  const std::string bright =
      "fabric.kind=highway fabric.nodes=256 optics.preset=smart-pixel optics.rate_gbps=32 "
      "optics.laser_dbm=10 ";
  const Outcome outcome = budget_of(bright);
  BOOST_TEST(outcome.exit_status == 1);
  BOOST_CHECK_CLOSE(outcome.number("budget.strongest_dbm"), 10 - 1 - 0.5 + 10 * std::log10(0.95), 1e-6);
  BOOST_TEST(outcome.says("overloads its receiver by 5.28 dB"));
  BOOST_TEST(budget_of(bright + "optics.losses.highway.attenuator=5.28").exit_status == 0);
  // With 8 dB less margin, the attenuator would put the farthest receiver below its sensitivity.
  const Outcome narrow = budget_of(bright + "optics.penalty_db=8");
  BOOST_TEST((narrow.says("dynamic range") && !narrow.says("attenuator")));
}

// Q cannot exceed 1 / sqrt(RIN x B), which is 5.1 on the fastest channel and 12 on the slowest.
BOOST_AUTO_TEST_CASE(the_highways_fastest_channel_has_the_most_intensity_noise) {
  const Outcome noisy =
      budget_of("fabric.kind=highway fabric.nodes=64 optics.rate_gbps=40 optics.rin_db_per_hz=-120");
  BOOST_TEST(noisy.exit_status == 1);
  BOOST_TEST(noisy.says("intensity noise closes its eye"));
}

BOOST_AUTO_TEST_CASE(an_overload_is_given_in_decibels_and_hides_no_weaker_path) {
  const std::string bright = small_scopin + "optics.overload_dbm=3 ";
  const Outcome outcome = budget_of(bright);
  BOOST_CHECK_CLOSE(outcome.number("budget.overload_db"), 20 - 1 - 10 * std::log10(4) - 0.5 - 3, 0.01);
  BOOST_TEST(outcome.text("budget.strongest_path") == "local");
  BOOST_TEST(outcome.text("budget.path") == "remote");
  BOOST_TEST(outcome.number("budget.margin_db") == outcome.number("paths.remote.margin_db"));
  for (const std::string& text :
       {budget_text(bright), lightloom::testbench::lightloom("run " + bright).out}) {
    BOOST_TEST(text.find("OVERLOADS by 9.48 dB") != std::string::npos);
    BOOST_TEST(text.find("5.0e-01") == std::string::npos);
  }
}

BOOST_AUTO_TEST_CASE(a_failure_that_cuts_nodes_off_does_not_close) {
  for (const auto& [failure, words] : {std::pair{"faults.fibres=0-1,0-3,0-4,0-12", "cluster 0 is cut off"},
                                       {"faults.routing_nodes=5,10", "clusters 5, 10 are cut off"},
                                       {"faults.lasers=7", "node 7 is unable to send"}}) {
    const Outcome outcome = budget_of(small_scopin + failure);
    BOOST_TEST(outcome.exit_status == 1);
    BOOST_TEST(outcome.text("status") == "does-not-close");
    BOOST_TEST(!outcome.flag("budget.closes"));
    BOOST_TEST(outcome.says(words), words);
    BOOST_TEST(run(small_scopin + failure).warns(words));
  }
  BOOST_TEST(budget_of(small_scopin + "faults.fibres=0-1,0-3,0-4").exit_status == 0);
}

BOOST_AUTO_TEST_CASE(a_crosstalk_floor_is_reported_and_no_attenuator_is_suggested) {
  const std::string design =
      "fabric.kind=scopin fabric.cluster_size=16 fabric.rows=12 fabric.cols=12 "
      "optics.preset=silicon-photonics optics.laser_dbm=auto ";
  const Outcome outcome = budget_of(design);
  BOOST_TEST(outcome.exit_status == 1);
  BOOST_TEST_REQUIRE(outcome.list("failures").size() == 1U);
  BOOST_TEST(outcome.says("no laser power gives the remote path a BER of 1e-15: crosstalk closes its eye"));
  BOOST_TEST(!outcome.says("attenuator"));
  BOOST_TEST(outcome.number("budget.laser_dbm") < 20);
  BOOST_TEST(budget_of(design + "optics.filter_ghz=ideal").json.number("budget.margin_db").has_value());
}

BOOST_AUTO_TEST_CASE(high_power_with_no_overload_limit_gets_a_warning) {
  BOOST_TEST(run(small_pops).warns("12.5 dBm reaches a detector that has no overload limit"));
  BOOST_TEST(budget_text(small_pops).find("warning   12.5 dBm") != std::string::npos);
  for (const char* safe : {"optics.laser_dbm=0", "optics.overload_dbm=15"}) {
    BOOST_TEST(run(small_pops + safe).list("warnings").empty());
    BOOST_TEST(budget_of(small_pops + safe).list("warnings").empty());
  }
}

BOOST_AUTO_TEST_CASE(a_run_whose_budget_does_not_close_says_so_and_still_exits_0) {
  const std::string dim = small_pops + "optics.laser_dbm=-15";
  const Outcome text = lightloom::testbench::lightloom("run " + dim);
  BOOST_TEST(text.exit_status == 0);
  BOOST_TEST(
      text.out.starts_with("sum (transpose) on POPS(4,4), 16 nodes: budget does not close, data verified\n"));
  BOOST_TEST(run(dim).warns("the budget does not close: the coupler path is 0.55 dB short"));
}

BOOST_AUTO_TEST_SUITE_END()
