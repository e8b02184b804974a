#include "lightloom/models/devices/amplifier.hpp"
#include "lightloom/models/devices/crosspoint.hpp"
#include "lightloom/models/devices/fibre.hpp"
#include "lightloom/models/devices/laser_bank.hpp"
#include "lightloom/models/devices/multiplexer.hpp"
#include "lightloom/models/devices/star_coupler.hpp"
#include "lightloom/models/support/bad_input.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/systems/budget.hpp"
#include "lightloom/testbench/support/fixture.hpp"
#include "lightloom/testbench/support/program.hpp"

namespace lightloom::testbench {
namespace {

namespace laser_reg = devices::laser_register;
namespace receiver_reg = devices::receiver_register;
using devices::LaserBank;
using devices::ReceiverBank;
using devices::StarCoupler;

void send_frames(Initiator& sender, unsigned frames, unsigned bytes = 125) {
  for (unsigned frame = 0; frame < frames; ++frame) {
    sender.write(0, Bytes(bytes));
    sc_core::wait(1, sc_core::SC_US);
  }
}

double monitored_dbm(Initiator& control) {
  return static_cast<std::int32_t>(control.read_register(receiver_reg::power)) / 1000.0;
}

/// A laser, 2 m of fibre, a star and a receiver, as on a path of POPS.
struct StarLink {
  StarLink(Fixture& bench, std::uint32_t ports)
      : laser(bench.device<LaserBank>("laser", {.max_power = {10}})),
        receiver(bench.device<ReceiverBank>("receiver", {.continuous = true})),
        sender(bench.initiator_of(laser.in)),
        laser_control(bench.initiator_of(laser.control())),
        receiver_control(bench.initiator_of(receiver.control())) {
    auto& fibre = bench.device<devices::Fibre>("fibre");
    auto& star = bench.device<StarCoupler>("star", {.inputs = ports});
    laser.out.bind(bench.checked(fibre.in));
    fibre.out.bind(bench.checked(star.in));
    star.out.bind(bench.checked(receiver.in));
  }

  LaserBank& laser;
  ReceiverBank& receiver;
  Initiator& sender;
  Initiator& laser_control;
  Initiator& receiver_control;
};

void check_against_budget(const Fixture& bench, const std::string& settings) {
  const Outcome budget = lightloom("budget --json " + settings);
  const Figures figures = bench.figures();
  BOOST_TEST_MESSAGE(figures.bit_errors << " errors in " << figures.bits << " bits; the budget has "
                                        << budget.number("budget.ber"));
  BOOST_TEST(figures.bit_errors > 500U);
  BOOST_TEST(ber_agrees_with(figures, budget.number("budget.ber")));
  if (budget.json.number("budget.margin_db"))
    BOOST_CHECK_SMALL(*figures.margin_db - budget.number("budget.margin_db"), 1e-4);
}

void check_star(std::uint32_t ports, const std::string& optics) {
  const std::string settings = "fabric.kind=pops fabric.g=1 fabric.d=" + std::to_string(ports) + " " + optics;
  Fixture bench(settings);
  StarLink link(bench, ports);
  bench.run([&] { send_frames(link.sender, 4000); });
  check_against_budget(bench, settings);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(optical_power)

BOOST_AUTO_TEST_CASE(a_star_of_4096_ports_has_the_errors_of_its_budget) {
  check_star(4096, "optics.laser_dbm=12");
}

BOOST_AUTO_TEST_CASE(pam4_with_fec_has_the_errors_of_its_budget) { check_star(4, "optics.preset=400g-dr4"); }

BOOST_AUTO_TEST_CASE(rings_have_the_errors_of_their_budget) {
  check_star(8, "optics.preset=dwdm-ring optics.laser_dbm=2 optics.ambient_c=70 optics.life_years=10");
}

BOOST_AUTO_TEST_CASE(devices_without_parts_have_the_errors_of_the_default_budget) {
  Fixture bench("fabric.kind=packet fabric.topology=mesh:2");
  auto& laser = bench.device<LaserBank>("laser", {.rate_gbps = 100});
  auto& star = bench.device<StarCoupler>("star", {.inputs = 4096});
  auto& receiver = bench.device<ReceiverBank>("receiver", {.rate_gbps = 100});
  laser.out.bind(star.in);
  star.out.bind(receiver.in);
  receiver.listen(0, {.duration = core::from_ns(1e9)});
  Initiator& sender = bench.initiator_of(laser.in);
  bench.run([&] { send_frames(sender, 4000); });
  check_against_budget(bench,
                       "fabric.kind=pops fabric.g=1 fabric.d=4096 fabric.fibre_m=0 optics.rate_gbps=100");
}

BOOST_AUTO_TEST_CASE(an_amplified_link_has_the_errors_of_its_budget) {
  const std::string link = "fabric.kind=link fabric.fibre_m=100e3 optics.rate_gbps=10 optics.laser_dbm=-18";
  Fixture bench(link);
  auto& laser = bench.device<LaserBank>("laser");
  auto& fibre = bench.device<devices::Fibre>("fibre", {.length_m = 100e3});
  auto& amplifier = bench.device<devices::Amplifier>("amplifier", {.gain = {30}, .noise_figure = {5}});
  auto& receiver = bench.device<ReceiverBank>("receiver", {.continuous = true});
  laser.out.bind(bench.checked(fibre.in));
  fibre.out.bind(bench.checked(amplifier.in));
  amplifier.out.bind(bench.checked(receiver.in));
  const Monitor& received = bench.monitor_of(receiver.out);
  Initiator& sender = bench.initiator_of(laser.in);
  bench.run([&] { send_frames(sender, 4000); });
  check_against_budget(bench, link + " optics.gains.preamp=30 optics.noise_figure_db=5");
  BOOST_TEST(received.writes.at(0).time == 489'672'092U + 100'000);  // 100 km at 1.468, and 1000 bits.
}

BOOST_AUTO_TEST_CASE(a_wdm_link_has_the_loss_and_crosstalk_of_its_budget) {
  const std::string link = "fabric.kind=link optics.rate_gbps=10 optics.laser_dbm=-18";
  const std::string grid = " optics.lanes=4 optics.channel_spacing_ghz=100 optics.filter_ghz=50";
  Fixture bench(link);
  const devices::WdmConfig wdm{.optics = systems::optical_parts(scenario::split(link + grid, " "))};
  auto& multiplexer = bench.device<devices::Multiplexer>("multiplexer", wdm);
  auto& fibre = bench.device<devices::Fibre>("fibre");
  auto& demultiplexer = bench.device<devices::Demultiplexer>("demultiplexer", wdm);
  auto& receiver = bench.device<ReceiverBank>("receiver", {.continuous = true});
  multiplexer.out.bind(bench.checked(fibre.in));
  fibre.out.bind(bench.checked(demultiplexer.in));
  demultiplexer.out[2].bind(bench.checked(receiver.in));
  const Monitor& edge = bench.monitor_of(demultiplexer.out[0]);
  std::vector<Initiator*> senders;
  for (std::uint32_t channel = 0; channel < 4; ++channel) {
    auto& laser = bench.device<LaserBank>("laser", {.wavelength = channel});
    laser.out.bind(bench.checked(multiplexer.in[channel]));
    senders.push_back(&bench.initiator_of(laser.in));
  }
  bench.run([&] {
    for (int frame = 0; frame < 2000; ++frame) {
      for (Initiator* sender : senders) sender->write(0, Bytes(250));
      sc_core::wait(200, sc_core::SC_NS);
    }
    senders[0]->write(0, Bytes(250));
  });
  check_against_budget(bench, link + grid);
  // A first-order filter passes 1 / (1 + (2 x detuning / width)^2).
  BOOST_CHECK_CLOSE(edge.writes.front().signal->crosstalk, 1.0 / 17 + 1.0 / 65 + 1.0 / 145, 1e-3);
  BOOST_TEST(edge.writes.back().signal->crosstalk == 0);
}

BOOST_FIXTURE_TEST_CASE(doubling_a_star_lowers_the_monitored_power_by_3_db, Fixture) {
  StarLink small(*this, 64);
  StarLink large(*this, 128);
  run([&] {
    send_frames(small.sender, 1);
    send_frames(large.sender, 1);
    // 20 dBm, less 1 dB of insertion, 18.062 dB of split and 0.5 dB at the detector.
    BOOST_CHECK_SMALL(monitored_dbm(small.receiver_control) - 0.438, 1e-3);
    BOOST_CHECK_SMALL(monitored_dbm(small.receiver_control) - monitored_dbm(large.receiver_control) - 3.01,
                      1.1e-3);
  });
}

BOOST_FIXTURE_TEST_CASE(a_star_splits_among_all_its_bound_targets, Fixture) {
  auto& laser = device<LaserBank>("laser");
  auto& star = device<StarCoupler>("star", {.inputs = 1});
  laser.out.bind(star.in);
  const Monitor* last = nullptr;
  for (int target = 0; target < 10; ++target) last = &monitor_of(star.out);
  Initiator& sender = initiator_of(laser.in);
  run([&] { send_frames(sender, 1); });
  BOOST_CHECK_CLOSE(last->writes.at(0).signal->power.value, 20 - 1 - 10, 1e-9);
}

BOOST_AUTO_TEST_CASE(firmware_raises_the_power_until_the_errors_stop) {
  Fixture bench("fabric.kind=pops fabric.g=1 fabric.d=64 optics.laser_dbm=-14");
  StarLink link(bench, 64);
  bench.run([&] {
    Initiator& receiver = link.receiver_control;
    std::uint32_t errors = 0;
    double previous_dbm = -HUGE_VAL;
    do {
      link.laser_control.write_register(laser_reg::power,
                                        link.laser_control.read_register(laser_reg::power) + 1000);
      receiver.write_register(receiver_reg::clear, 1);
      send_frames(link.sender, 1000);
      errors = receiver.read_register(receiver_reg::bit_errors);
      BOOST_TEST_MESSAGE(link.laser.power().value << " dBm: the monitor reads " << monitored_dbm(receiver)
                                                  << " dBm, with " << errors << " errors");
      BOOST_TEST(receiver.read_register(receiver_reg::bits) == 1'000'000U);
      BOOST_TEST((errors > 0) == (receiver.read_register(receiver_reg::frame_errors) > 0));
      BOOST_TEST(monitored_dbm(receiver) > std::exchange(previous_dbm, monitored_dbm(receiver)));
    } while (errors > 0);
  });
  // The path loses 22.56 dB. Q is 7.94 at -24.97 dBm, so -5 dBm gives a BER of 6e-6, and -4 dBm gives 2e-8.
  BOOST_TEST(link.laser.power().value == -4);
}

BOOST_AUTO_TEST_CASE(the_energy_follows_the_lasers_power) {
  Fixture bench(
      "fabric.kind=pops fabric.g=1 fabric.d=2 optics.laser_dbm=0 energy.modulation_pj_per_bit=0 "
      "energy.reception_pj_per_bit=0 energy.transmitter_mw=0 energy.receiver_mw=0");
  StarLink link(bench, 2);
  link.laser.set_power({10});
  bench.run([&] { send_frames(link.sender, 3); });
  BOOST_CHECK_CLOSE(*bench.figures().pj_per_bit, 20, 1e-6);  // 10 mW at 25% efficiency, for 0.5 ns.
}

BOOST_FIXTURE_TEST_CASE(a_disabled_laser_is_a_loss_of_signal, Fixture) {
  StarLink link(*this, 2);
  const auto status = [&] { return link.receiver_control.read_register(receiver_reg::status); };
  run([&] {
    BOOST_TEST(status() == devices::receiver_status::loss_of_signal);
    send_frames(link.sender, 1);
    BOOST_TEST(status() == 0U);
    link.receiver_control.write_register(receiver_reg::los_threshold, 16'000);  // 15.49 dBm arrive.
    BOOST_TEST(status() == devices::receiver_status::loss_of_signal);
    link.receiver_control.write_register(receiver_reg::los_threshold, 15'000);
    link.laser_control.write_register(laser_reg::enable, 0);
    send_frames(link.sender, 99);
    BOOST_TEST(status() == 0U);
    send_frames(link.sender, 1);
    BOOST_TEST(status() == devices::receiver_status::loss_of_signal);
    link.laser_control.write_register(laser_reg::enable, 1);
    link.receiver_control.write_register(receiver_reg::enable, 0);
    send_frames(link.sender, 1);
    BOOST_TEST(link.receiver_control.read_register(receiver_reg::frames) == 1U);
  });
}

BOOST_AUTO_TEST_CASE(too_much_power_overloads_the_receiver) {
  Fixture bench("fabric.kind=link optics.overload_dbm=0");
  StarLink link(bench, 2);
  bench.run([&] {
    send_frames(link.sender, 100);
    BOOST_TEST(link.receiver_control.read_register(receiver_reg::status) ==
               devices::receiver_status::overload);
  });
  BOOST_CHECK_CLOSE(static_cast<double>(bench.figures().bit_errors), 50'000, 2);
  BOOST_TEST(!margin_at_least(bench.figures(), 0));
}

BOOST_FIXTURE_TEST_CASE(the_channel_registers_tune_both_ends, Fixture) {
  auto& laser = device<LaserBank>("laser", {.channels = 4, .tuning = 5000});
  auto& receiver = device<ReceiverBank>("receiver", {.channels = 4, .tuning = 7000, .continuous = true});
  laser.out.bind(checked(receiver.in));
  Initiator& sender = initiator_of(laser.in);
  Initiator& laser_control = initiator_of(laser.control());
  Initiator& receiver_control = initiator_of(receiver.control());
  run([&] {
    laser_control.write_register(laser_reg::channel, 3);
    BOOST_TEST(laser_control.read_register(laser_reg::status) == 1U);
    sc_core::wait(5, sc_core::SC_NS);
    BOOST_TEST(laser_control.read_register(laser_reg::status) == 0U);
    send_frames(sender, 1);
    receiver_control.write_register(receiver_reg::channel, 3);
    BOOST_TEST((receiver_control.read_register(receiver_reg::status) & devices::receiver_status::tuning) !=
               0U);
    send_frames(sender, 2);  // The first starts while the receiver is tuning.
  });
  BOOST_TEST(receiver.counts().frames == 1U);
}

BOOST_FIXTURE_TEST_CASE(the_registers_refuse_what_the_devices_cannot_do, Fixture) {
  StarLink link(*this, 2);
  run([&] {
    BOOST_CHECK_THROW(link.laser_control.write_register(laser_reg::power, 10'001), std::runtime_error);
    BOOST_CHECK_THROW(link.laser_control.write_register(laser_reg::channel, 1), std::runtime_error);
    BOOST_CHECK_THROW(link.laser_control.write_register(laser_reg::status, 0), std::runtime_error);
    BOOST_CHECK_THROW(link.laser_control.read_register(2), std::runtime_error);
    BOOST_CHECK_THROW(link.laser_control.write(laser_reg::enable, Bytes(2)), std::runtime_error);
    BOOST_CHECK_THROW(link.receiver_control.write_register(receiver_reg::input, 1), std::runtime_error);
    BOOST_CHECK_THROW(link.receiver_control.write_register(receiver_reg::frames, 0), std::runtime_error);
    std::array<std::uint32_t, 8> words{};
    Payload debug;
    debug.set_read();
    debug.set_data_ptr(reinterpret_cast<unsigned char*>(words.data()));
    debug.set_data_length(sizeof words);
    BOOST_TEST(link.laser_control.socket->transport_dbg(debug) == 20U);
    BOOST_TEST(words[laser_reg::max_power / 4] == 10'000U);
  });
}

BOOST_AUTO_TEST_CASE(a_crosspoint_regenerates_the_signal) {
  const std::string link = "fabric.kind=link fabric.fibre_m=0 optics.laser_dbm=-5";
  Fixture bench(link);
  auto& laser = bench.device<LaserBank>("laser");
  auto& attenuator = bench.device<devices::Fibre>("attenuator", {0, {20}});
  auto& crosspoint = bench.device<devices::Crosspoint>("crosspoint", {.setting = {0}});
  laser.out.bind(bench.checked(attenuator.in));
  attenuator.out.bind(bench.checked(crosspoint.in));
  const Monitor& output = bench.monitor_of(crosspoint.out);
  Initiator& sender = bench.initiator_of(laser.in);
  bench.run([&] { send_frames(sender, 1000); });
  check_against_budget(bench, link + " optics.losses.pad=20");
  BOOST_CHECK_CLOSE(output.writes.at(0).signal->power.value, -6, 1e-9);
}

BOOST_AUTO_TEST_CASE(passive_crosspoints_add_their_loss_and_crosstalk) {
  Fixture bench("fabric.kind=link fabric.fibre_m=0 optics.laser_dbm=-5");
  const devices::PassiveSwitching passive{optics::Loss::exactly({3}), {-30}};
  auto& laser = bench.device<LaserBank>("laser");
  // The first switch leads left port 0 to address 1, which is the right port of the second.
  auto& first = bench.device<devices::Crosspoint>("first", {.radix = 1, .setting = {0}, .passive = passive});
  auto& second =
      bench.device<devices::Crosspoint>("second", {.radix = 1, .setting = {0}, .passive = passive});
  laser.out.bind(bench.checked(first.in));
  first.out.bind(bench.checked(second.in));
  const Monitor& output = bench.monitor_of(second.out);
  Initiator& sender = bench.initiator_of(laser.in);
  bench.run([&] { send_frames(sender, 1); });
  BOOST_CHECK_CLOSE(output.writes.at(0).signal->power.value, -5 - 1 - 2 * 3, 1e-9);
  BOOST_CHECK_CLOSE(output.writes.at(0).signal->crosstalk, 2e-3, 1e-4);
  BOOST_TEST(bench.context.activity.regenerated_bits == 0U);
}

BOOST_FIXTURE_TEST_CASE(two_wavelengths_on_one_detector_are_a_conflict, Fixture) {
  expect_reports("/lightloom/conflict");
  StarLink link(*this, 2);
  auto& other = device<LaserBank>("other", {.node = 1, .wavelength = 1});
  other.out.bind(link.receiver.in);
  Initiator& other_sender = initiator_of(other.in);
  run([&] {
    other_sender.write(0, Bytes(8));
    link.sender.write(0, Bytes(8));
  });
  BOOST_TEST(context.first_fault()->message.ends_with("nodes 1 and 0 overlap on a detector of receiver"));
  BOOST_TEST(link.receiver.counts().frame_errors == 1U);
}

BOOST_FIXTURE_TEST_CASE(bursts_collide_in_the_second_of_two_stars, Fixture) {
  expect_reports("/lightloom/conflict");
  auto& second = device<StarCoupler>("second");
  const Monitor& output = monitor_of(second.out);
  std::vector<Initiator*> senders;
  for (core::NodeId node = 0; node < 2; ++node) {
    auto& laser = device<LaserBank>("laser", {.node = node});
    auto& first = device<StarCoupler>("first");
    laser.out.bind(first.in);
    first.out.bind(second.in);
    senders.push_back(&initiator_of(laser.in));
  }
  run([&] {
    senders[0]->write(0, Bytes(8));
    senders[1]->write(0, Bytes(16));
  });
  BOOST_TEST(context.first_fault()->message.ends_with("nodes 0 and 1 both send on coupler second"));
  BOOST_TEST(!output.writes.at(1).intact);
}

BOOST_FIXTURE_TEST_CASE(a_multiplexer_blocks_the_wrong_channel, Fixture) {
  expect_reports("/lightloom/link-down");
  auto& laser = device<LaserBank>("laser", {.wavelength = 2});
  auto& multiplexer = device<devices::Multiplexer>("mux");
  laser.out.bind(multiplexer.in[1]);
  const Monitor& output = monitor_of(multiplexer.out);
  Initiator& sender = initiator_of(laser.in);
  run([&] { send_frames(sender, 1); });
  BOOST_TEST(output.writes.empty());
  BOOST_TEST(context.first_fault()->message ==
             "at 0 ns: mux.in_1 blocks channel 2, because it passes only channel 1");
}

BOOST_FIXTURE_TEST_CASE(impossible_devices_are_refused, Fixture) {
  BOOST_CHECK_THROW(device<devices::Fibre>("fibre", {.length_m = -1}), BadInput);
  BOOST_CHECK_THROW(device<devices::Fibre>("fibre", {.length_m = NAN}), BadInput);
  BOOST_CHECK_THROW(device<devices::Fibre>("fibre", {.extra_loss = {-3}}), BadInput);
  BOOST_CHECK_THROW(device<devices::Amplifier>("amplifier", {.gain = {NAN}}), BadInput);
  BOOST_CHECK_THROW(device<devices::Demultiplexer>("demultiplexer", {.channels = 0}), BadInput);
  BOOST_CHECK_THROW(device<LaserBank>("laser").set_power({41}), std::out_of_range);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lightloom::testbench
