#include <boost/test/unit_test.hpp>

#include "lightloom/models/devices/laser_bank.hpp"
#include "lightloom/models/devices/receiver_bank.hpp"
#include "lightloom/models/devices/star_coupler.hpp"
#include "lightloom/models/optics/channel_grid.hpp"
#include "lightloom/testbench/support/reports.hpp"

BOOST_AUTO_TEST_SUITE(tunable_devices)

using namespace lightloom;

/// Two tunable lasers and a tunable receiver on one star. Each takes 5 ns to tune.
struct TunableBench : devices::LightSink {
  TunableBench() {
    first.out.connect(star);
    second.out.connect(star);
    star.out.connect(receiver);
    receiver.out.connect(*this);
  }

  devices::Light burst(std::uint32_t tag, core::Time start) {
    devices::Light light{
        .packet = context.packets.make(), .start = start, .duration = 10'000, .bits = 20, .burst = tag};
    light.packet->tag = tag;
    light.packet->payload.resize(2);
    return light;
  }

  void shine(std::uint32_t /*port*/, const devices::Light& light) override {
    received.push_back(light.packet->intact() ? static_cast<int>(light.packet->tag) : -1);
  }

  core::Context context;
  devices::LaserBank first{"first", context, {.node = 0, .channels = 4, .tuning = 5000}};
  devices::LaserBank second{"second", context, {.node = 1, .channels = 4, .tuning = 5000}};
  devices::StarCoupler star{"star", context, {.flight = 1000}};
  devices::ReceiverBank receiver{"receiver", context, {.node = 2, .channels = 4, .tuning = 5000}};
  std::vector<int> received;
};

BOOST_FIXTURE_TEST_CASE(a_receiver_selects_one_of_the_wavelengths_in_a_star, TunableBench) {
  BOOST_TEST(first.tune(0) == 0U);
  BOOST_TEST(second.tune(3) == 5000U);
  BOOST_CHECK_THROW(second.tune(4), std::out_of_range);
  receiver.listen(0, {.duration = 100'000, .wavelength = 3});
  first.shine(0, burst(1, 5000));
  second.shine(0, burst(2, 5000));
  context.wheel.run_until(core::never);
  BOOST_TEST(received == std::vector<int>{2});
  BOOST_TEST(context.activity.tunings == 2U);
}

BOOST_FIXTURE_TEST_CASE(a_receiver_misses_what_starts_before_it_has_tuned, TunableBench) {
  first.tune(1);
  context.wheel.run_until(5000);
  receiver.listen(0, {.duration = 100'000, .wavelength = 1});
  first.shine(0, burst(1, 5000));
  first.shine(0, burst(2, 15'000));
  context.wheel.run_until(core::never);
  BOOST_TEST(received == std::vector<int>{2});
}

BOOST_FIXTURE_TEST_CASE(misuse_of_a_tunable_device_is_a_conflict, TunableBench) {
  testbench::expect_reports("/lightloom/conflict");
  first.tune(1);
  first.shine(0, burst(1, 4999));
  BOOST_TEST(testbench::report_count("/lightloom/conflict") == 1);
  receiver.listen(0, {.duration = 100, .wavelength = 1});
  receiver.listen(0, {.duration = 100, .wavelength = 2});
  BOOST_TEST(testbench::report_count("/lightloom/conflict") == 2);
}

BOOST_FIXTURE_TEST_CASE(a_carrier_is_sensed_after_its_flight_time_and_until_it_is_cut, TunableBench) {
  receiver.listen(0, {.duration = 100'000});
  first.shine(0, burst(1, 0));
  BOOST_TEST(star.carrier_until(0) == 0U);
  context.wheel.run_until(1000);
  BOOST_TEST(star.carrier_until(0) == 11'000U);
  BOOST_TEST(star.carrier_until(1) == 1000U);
  first.cut_short(4000);
  star.cut_short(1, 4000);
  BOOST_TEST(star.carrier_until(0) == 5000U);
  context.wheel.run_until(core::never);
  BOOST_TEST(received == std::vector<int>{-1});
  BOOST_TEST(context.activity.laser_on_time == 4000U);
  BOOST_TEST(context.activity.modulated_bits == 8U);
}

BOOST_AUTO_TEST_CASE(a_lorentzian_filter_leaks_from_both_sides) {
  const optics::ChannelGrid grid{.spacing_ghz = 50, .filter_ghz = 10};
  BOOST_TEST(grid.crosstalk(1) == 0);
  BOOST_TEST(grid.crosstalk(5) == 2 / 101.0 + 2 / 401.0, boost::test_tools::tolerance(1e-12));
}

BOOST_AUTO_TEST_SUITE_END()
