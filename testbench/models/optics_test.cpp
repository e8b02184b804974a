#include <boost/test/unit_test.hpp>

#include "lightloom/models/optics/link_budget.hpp"
#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(optics_core)

using namespace lightloom::optics;
using lightloom::testbench::run_verified;

BOOST_AUTO_TEST_CASE(the_scopin_receiver_has_its_published_figures) {
  const Detector detector;
  BOOST_CHECK_CLOSE(detector.responsivity(), 1.0, 0.05);
  const Eye eye = eye_at(Watts{4e-6}, detector);
  BOOST_CHECK_CLOSE(eye.one, 8e-6, 0.05);
  BOOST_CHECK_CLOSE(eye.noise, 0.404e-6, 0.2);
  BOOST_CHECK_CLOSE(eye.snr(), 392, 0.3);
  BOOST_CHECK_CLOSE(ber_of_q(std::sqrt(392.0) / 2), 2.1e-23, 2.4);
  BOOST_CHECK_CLOSE(q_of_ber(1e-15), 7.94, 0.05);
  BOOST_CHECK_SMALL(sensitivity(1e-15, {.equal_noise_on_both_levels = true})->value + 24.9, 0.05);
  // A 0 bit has no shot noise, so P = Q (thermal noise + q B Q) / R = 7.941 x (0.3982 + 0.0025) uW.
  BOOST_CHECK_SMALL(sensitivity(1e-15, detector)->value + 24.974, 0.002);
}

BOOST_AUTO_TEST_CASE(sensitivity_is_the_power_that_gives_the_target) {
  const Impairments impairments{Decibels{8}, Decibels{-130}, 0.05, 1e-18};
  const Dbm minimum = *sensitivity(1e-9, {}, impairments);
  BOOST_CHECK_CLOSE(ber_of_q(eye_at(minimum.watts(), {}, impairments).q()), 1e-9, 1e-4);
  BOOST_TEST(!sensitivity(1e-9, {}, {.intensity_noise_per_hz = Decibels{-100}}));
}

BOOST_AUTO_TEST_CASE(penalties_and_the_reserve_do_not_reduce_the_detector_power) {
  Path path{"test"};
  path.chain.loss("connector", {{1}, {2}, {3}}).gain("amplifier", {{10}, {11}, {12}}, {5});
  path.chain.penalty("jitter", {{0}, {0.5}, {1}}).reserve("ageing", Loss::exactly({3}));
  const LinkBudget budget = link_budget(path, {.laser = {{-21}, {-20}, {-19}}});
  BOOST_TEST(budget.loss.value == 3 - 10 + 1 + 3);
  BOOST_TEST(budget.received.value == -18);
  BOOST_TEST(budget.detector.value == -14);
  BOOST_TEST(budget.strongest.value == -19 - 1 + 12);
  BOOST_TEST(path.chain.budgeted_loss(Corner::typical).value == 2 - 11 + 0.5 + 3);
}

BOOST_AUTO_TEST_CASE(doubling_d_costs_three_decibels) {
  const auto loss = [](const std::string& d) {
    return run_verified("fabric.kind=pops fabric.g=2 fabric.fibre_m=0 fabric.d=" + d)
        .number("budget.loss_db");
  };
  BOOST_CHECK_SMALL(loss("8") - 13.53, 0.005);
  BOOST_CHECK_SMALL(loss("16") - loss("8") - 3.01, 0.005);
}

BOOST_AUTO_TEST_SUITE_END()
