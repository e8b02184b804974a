#include "lightloom/models/core/bit_errors.hpp"

#include <bit>
#include <cmath>
#include <numbers>
#include <utility>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(bit_errors)

using namespace lightloom;
using namespace lightloom::testbench;

const std::vector<std::string> optical_fabrics{
    "fabric.kind=pops fabric.d=4 fabric.g=4 ", "fabric.kind=sparse-torus fabric.side=4 fabric.dims=3 ",
    "fabric.kind=scopin fabric.cluster_size=4 fabric.rows=2 fabric.cols=2 ",
    "fabric.kind=highway fabric.nodes=16 "};

/// Checks `count` against the two-sided 99.9% confidence interval, using the normal approximation.
void check_within_interval(double count, double mean, double variance) {
  BOOST_TEST(std::abs(count - mean) <= 3.29 * std::sqrt(variance), count << " is too far from " << mean);
}

void check_binomial(double errors, double bits, double ber) {
  BOOST_TEST(bits >= 1e8);
  check_within_interval(errors, bits * ber, bits * ber * (1 - ber));
}

BOOST_AUTO_TEST_CASE(payload_bits_flip_at_the_requested_rate) {
  constexpr std::uint64_t packets = 200'000;
  constexpr std::uint64_t bytes = 64;
  for (const double ber : {1e-4, 1e-6}) {
    core::PacketPool pool;
    core::Activity activity;
    core::BitErrors errors(1, pool, activity);
    const core::PacketPtr zeros = pool.make();
    zeros->payload.resize(bytes);
    std::uint64_t ones = 0;
    std::uint64_t undetected = 0;
    for (std::uint64_t sent = 0; sent < packets; ++sent) {
      const core::PacketPtr arrived = errors.pass(zeros, 8 * bytes, core::ErrorRate(ber));
      if (arrived == zeros) continue;
      for (const std::byte byte : arrived->payload) ones += std::popcount(std::to_integer<unsigned>(byte));
      undetected += arrived->intact() ? 1 : 0;
    }
    check_binomial(static_cast<double>(ones), packets * bytes * 8, ber);
    BOOST_TEST(activity.bit_errors == ones);
    BOOST_TEST(undetected == 0U);
    BOOST_TEST((zeros->payload == std::vector<std::byte>(bytes)));
  }
}

// Drawing one random number per bit would take hours.
BOOST_AUTO_TEST_CASE(run_time_scales_with_errors_and_not_with_bits) {
  core::PacketPool pool;
  core::Activity activity;
  core::BitErrors errors(1, pool, activity);
  const core::PacketPtr damaged = errors.pass(pool.make(), 1'000'000'000'000, core::ErrorRate(1e-9));
  check_binomial(static_cast<double>(activity.bit_errors), 1e12, 1e-9);
  BOOST_TEST(!damaged->intact());
}

BOOST_AUTO_TEST_CASE(at_scale_a_fabric_counts_errors_within_the_binomial_interval) {
  for (const std::string& fabric : {optical_fabrics[0] + "fabric.slot_bytes=256 ", optical_fabrics[2]}) {
    for (const double ber : {1e-4, 1e-6}) {
      const Outcome noisy = run_verified(
          fabric +
          fmt::format("workload.kind=traffic workload.messages=3000 workload.message_bytes=256 faults.ber={}",
                      ber));
      check_binomial(noisy.number("errors.bit_errors"), noisy.number("errors.bits"), ber);
    }
  }
}

BOOST_AUTO_TEST_CASE(retransmissions_follow_the_ber_curve) {
  constexpr double packets = 16 * 500;
  double before = 0;
  for (const double laser_dbm : {-16.5, -17.0, -17.5, -18.0}) {
    // The detector gives 1 A/W, with the thermal noise of 209 ohms and the shot noise of a 1 bit, over 2 GHz.
    const double mean_a = 1e-3 * std::pow(10, (laser_dbm - 4.5) / 10) / 4;
    const double noise_a = std::sqrt((4 * 1.380649e-23 * 300 / 209 + 4 * 1.602e-19 * mean_a) * 2e9);
    const double ber = std::erfc(mean_a / noise_a / std::numbers::sqrt2) / 2;
    const double loss = 1 - std::pow(1 - ber, (32 + 8) * 8);

    const Outcome dim = run_verified(
        optical_fabrics[0] +
        fmt::format("workload.kind=traffic workload.messages=500 optics.laser_dbm={}", laser_dbm));
    const double retransmitted = dim.number("messages.retransmitted");
    check_within_interval(retransmitted, packets * loss / (1 - loss), packets * loss / std::pow(1 - loss, 2));
    BOOST_TEST(retransmitted > std::exchange(before, retransmitted));
  }
}

BOOST_AUTO_TEST_CASE(each_path_has_its_own_rate) {
  const std::string lossy_fibres =
      optical_fabrics[2] +
      "optics.losses.remote.crack=60 workload.kind=traffic workload.messages=50 workload.senders=0 "
      "workload.pattern=hotspot workload.hotspot_fraction=1 workload.hotspot_node=";
  BOOST_TEST(run_verified(lossy_fibres + "3").number("errors.bit_errors") == 0);
  BOOST_TEST(run(lossy_fibres + "4").says("the path from node 0 to node 4 lost a packet 17 times"));
}

BOOST_AUTO_TEST_CASE(an_all_to_all_survives_errors_but_not_a_dead_link) {
  for (const std::string& fabric : optical_fabrics) {
    BOOST_TEST_CONTEXT(fabric) {
      const std::string exchange =
          fabric + "workload.kind=all-to-all workload.algorithm=shifts workload.vector_length=256 ";
      BOOST_TEST(run_verified(exchange + "faults.ber=1e-5").number("messages.retransmitted") > 0);

      const Outcome dead = run(exchange + "faults.ber=0.5");
      BOOST_TEST(dead.exit_status == 1);
      BOOST_TEST(dead.text("status") == "link-down");
      BOOST_TEST(!dead.flag("verified"));
      BOOST_TEST(dead.says("the path from node "));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_fixed_schedule_reports_corruption) {
  for (const std::string& fabric :
       {optical_fabrics[0] + "workload.kind=sum ", optical_fabrics[1] + "workload.kind=all-to-all "}) {
    const Outcome corrupted = run(fabric + "faults.ber=1e-2");
    BOOST_TEST(corrupted.exit_status == 1);
    BOOST_TEST(corrupted.text("status") == "corruption");
    BOOST_TEST(!corrupted.flag("verified"));
    BOOST_TEST(corrupted.says("cannot retry"));
  }
}

BOOST_AUTO_TEST_CASE(a_bound_on_the_ber_applies_to_an_injected_rate) {
  run_verified(optical_fabrics[2] + "expect.max_ber=1e-9 faults.ber=1e-10");
  BOOST_TEST(run(optical_fabrics[2] + "expect.max_ber=1e-9 faults.ber=1e-8").text("status") ==
             "expectation-failed");
}

BOOST_AUTO_TEST_SUITE_END()
