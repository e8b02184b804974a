#include <boost/test/unit_test.hpp>
#include <tlm_utils/simple_initiator_socket.h>

#include "lightloom/models/core/wheel_driver.hpp"
#include "lightloom/models/devices/crosspoint.hpp"
#include "lightloom/models/devices/packet_router.hpp"
#include "lightloom/testbench/support/reports.hpp"

namespace {

using namespace lightloom;
namespace reg = devices::crosspoint_register;

/// Drives a device through its sockets, as a user's platform would, and records the device's output.
class SocketBench : public sc_core::sc_module {
 public:
  struct Seen {
    std::uint64_t address;
    double ns;
    std::size_t bytes;
  };

  explicit SocketBench(const sc_core::sc_module_name& name) : sc_module(name) {
    monitor.register_b_transport(this, &SocketBench::record);
  }

  core::Context context;
  core::WheelDriver driver{"driver", context};
  tlm_utils::simple_initiator_socket<SocketBench> data{"data"};
  tlm_utils::simple_initiator_socket_optional<SocketBench> control{"control"};
  tlm_utils::simple_target_socket<SocketBench> monitor{"monitor"};
  std::vector<Seen> packets;
  std::vector<Seen> credits;

  tlm::tlm_response_status send(std::uint64_t address, std::size_t bytes, double ns) {
    std::vector<unsigned char> payload(bytes, 0x5a);
    return access(*data.operator->(), tlm::TLM_WRITE_COMMAND, address, payload.data(), bytes, ns);
  }
  void give_credit(std::uint32_t port, devices::Credit credit) {
    devices::LinkExtension extension;
    extension.signal = credit;
    tlm::tlm_generic_payload transaction;
    transaction.set_address(port);
    transaction.set_extension(&extension);
    sc_core::sc_time delay = core::to_sc_time(credit.time) - sc_core::sc_time_stamp();
    data->b_transport(transaction, delay);
    transaction.clear_extension(&extension);
  }
  tlm::tlm_response_status write(std::uint64_t offset, std::uint32_t word, double ns = 0,
                                 std::size_t bytes = 4) {
    return access(*control.operator->(), tlm::TLM_WRITE_COMMAND, offset, &word, bytes, ns);
  }
  std::uint32_t read(std::uint64_t offset, double ns = 0) {
    std::uint32_t word = 0;
    BOOST_TEST(access(*control.operator->(), tlm::TLM_READ_COMMAND, offset, &word, 4, ns) ==
               tlm::TLM_OK_RESPONSE);
    return word;
  }

 private:
  static tlm::tlm_response_status access(tlm::tlm_fw_transport_if<>& target, tlm::tlm_command command,
                                         std::uint64_t address, void* bytes, std::size_t length, double ns) {
    tlm::tlm_generic_payload transaction;
    transaction.set_command(command);
    transaction.set_address(address);
    transaction.set_data_ptr(static_cast<unsigned char*>(bytes));
    transaction.set_data_length(static_cast<unsigned>(length));
    const sc_core::sc_time& now = sc_core::sc_time_stamp();
    sc_core::sc_time delay = std::max(sc_core::sc_time(ns, sc_core::SC_NS), now) - now;
    target.b_transport(transaction, delay);
    return transaction.get_response_status();
  }

  void record(tlm::tlm_generic_payload& transaction, sc_core::sc_time& delay) {
    (transaction.is_write() ? packets : credits)
        .push_back({transaction.get_address(),
                    core::to_ns(core::from_sc_time(sc_core::sc_time_stamp() + delay)),
                    transaction.get_data_length()});
  }
};

/// A router that sends packets for node n out of port n.
struct RouterBench : SocketBench, devices::RouteFunction {
  explicit RouterBench(std::uint32_t vcs, const sc_core::sc_module_name& name = "bench")
      : SocketBench(name),
        channels(static_cast<std::uint8_t>(vcs)),
        router("router", context, {.ports = 4, .link = {.vcs = vcs}}, *this) {
    data.bind(router.in);
    router.out.bind(monitor);
  }

  devices::Turn route(std::uint32_t /*router*/, devices::Flits& flits) override {
    return {static_cast<std::uint16_t>(flits.destination), 0, channels};
  }
  tlm::tlm_response_status offer(std::uint32_t port, std::uint64_t node, double ns, std::size_t bytes = 32) {
    return send(node << 32 | port, bytes, ns);
  }
  std::vector<double> departures() const {
    std::vector<double> times;
    times.reserve(packets.size());
    for (const Seen& packet : packets) times.push_back(packet.ns);
    return times;
  }

  std::uint8_t channels;
  devices::PacketRouter router;
};

/// Left ports 0, 1 and 2 are initially connected to right ports 0, 1 and 2, whose addresses are 4, 5 and 6.
struct CrosspointBench : SocketBench {
  explicit CrosspointBench(const sc_core::sc_module_name& name = "bench") : SocketBench(name) {
    data.bind(crosspoint.in);
    control.bind(crosspoint.control);
    crosspoint.out.bind(monitor);
  }

  tlm::tlm_response_status swap_first_two(double ns) {
    write(reg::staged, 1);
    write(reg::staged + 4, 0);
    return write(reg::commit, 1, ns);
  }

  devices::Crosspoint crosspoint{
      "crosspoint",
      context,
      {.radix = 4, .latency = 3'000, .reconfiguration = 100'000, .rate_gbps = 8, .setting = {0, 1, 2}}};
};

void elaborate() { sc_core::sc_start(1, sc_core::SC_NS); }

}  // namespace

BOOST_AUTO_TEST_SUITE(packet_devices)

BOOST_AUTO_TEST_CASE(a_head_flit_leaves_the_router_after_three_cycles_and_frees_a_credit) {
  RouterBench bench(4);
  elaborate();
  BOOST_TEST(bench.offer(0, 2, 10, 27) == tlm::TLM_OK_RESPONSE);
  sc_core::sc_start();
  BOOST_TEST_REQUIRE((bench.packets.size() == 1 && bench.credits.size() == 1));
  BOOST_TEST((bench.packets[0].address == 2 && bench.packets[0].ns == 13 && bench.packets[0].bytes == 27));
  BOOST_TEST((bench.credits[0].address == 0 && bench.credits[0].ns == 13));
  BOOST_TEST(bench.context.activity.routed_bits == 4 * 64U);
}

BOOST_AUTO_TEST_CASE(packets_for_one_output_follow_each_other_with_no_gap) {
  RouterBench bench(4);
  elaborate();
  for (std::uint32_t port = 0; port < 3; ++port) bench.offer(port, 3, 10);
  sc_core::sc_start();
  BOOST_TEST(bench.departures() == (std::vector<double>{13, 17, 21}), boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(one_channel_idles_a_cycle_and_then_waits_for_credit) {
  RouterBench bench(1);
  elaborate();
  for (std::uint32_t port = 0; port < 3; ++port) bench.offer(port, 3, 10);
  sc_core::sc_start();
  BOOST_TEST(bench.packets.size() == 2U);
  bench.give_credit(3, {.time = 50'000, .flits = 4});
  sc_core::sc_start();
  BOOST_TEST(bench.departures() == (std::vector<double>{13, 18, 52}), boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(a_blocked_packet_holds_up_the_one_behind_it) {
  RouterBench bench(4);
  elaborate();
  bench.offer(1, 3, 9);
  bench.offer(0, 3, 10);
  bench.offer(0, 2, 14);
  sc_core::sc_start();
  BOOST_TEST(bench.departures() == (std::vector<double>{12, 16, 21}), boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(the_router_refuses_what_it_cannot_hold) {
  RouterBench bench(1);
  testbench::expect_reports("/lightloom/conflict");
  testbench::expect_reports("/lightloom/misdelivery");
  elaborate();
  BOOST_TEST(bench.offer(4, 0, 10) == tlm::TLM_ADDRESS_ERROR_RESPONSE);
  BOOST_TEST(bench.offer(0, 1, 10, 65) == tlm::TLM_BURST_ERROR_RESPONSE);
  for (int packet = 0; packet < 3; ++packet) bench.offer(0, 1, 10);
  BOOST_TEST(testbench::report_count("/lightloom/conflict") == 1);
  bench.offer(2, 9, 10);
  sc_core::sc_start();
  BOOST_TEST(testbench::report_count("/lightloom/misdelivery") == 1);
  BOOST_TEST(bench.packets.size() == 2U);
}

BOOST_AUTO_TEST_CASE(light_crosses_a_crosspoint_both_ways_after_its_latency) {
  CrosspointBench bench;
  elaborate();
  bench.send(1, 5, 10);
  bench.send(6, 7, 20);
  BOOST_TEST_REQUIRE(bench.packets.size() == 2U);
  BOOST_TEST((bench.packets[0].address == 5 && bench.packets[0].ns == 13 && bench.packets[0].bytes == 5));
  BOOST_TEST((bench.packets[1].address == 2 && bench.packets[1].ns == 23));
  BOOST_TEST(bench.context.activity.regenerated_bits == 8 * 12U);
}

BOOST_AUTO_TEST_CASE(reconfiguration_interrupts_only_the_ports_that_change) {
  CrosspointBench bench;
  testbench::expect_reports("/lightloom/link-down");
  elaborate();
  BOOST_TEST(bench.swap_first_two(50) == tlm::TLM_OK_RESPONSE);
  BOOST_TEST((bench.read(reg::status, 49) == 0 && bench.read(reg::status, 149) == 1));
  BOOST_TEST((bench.read(reg::active, 49) == 0 && bench.read(reg::active, 150) == 1));
  BOOST_TEST((bench.read(reg::status, 150) == 0 && bench.read(reg::changes) == 1));
  bench.send(0, 4, 46);
  bench.send(0, 4, 149);
  bench.send(2, 4, 100);
  bench.send(0, 4, 150);
  bench.send(3, 4, 200);
  BOOST_TEST(testbench::report_count("/lightloom/link-down") == 2);
  BOOST_TEST_REQUIRE(bench.packets.size() == 3U);
  BOOST_TEST(
      (bench.packets[0].address == 4 && bench.packets[1].address == 6 && bench.packets[2].address == 5));
}

BOOST_AUTO_TEST_CASE(a_change_that_cuts_a_packet_is_a_conflict) {
  CrosspointBench bench;
  testbench::expect_reports("/lightloom/conflict");
  elaborate();
  bench.send(0, 8, 45);
  bench.swap_first_two(50);
  BOOST_TEST(testbench::report_count("/lightloom/conflict") == 1);
}

BOOST_AUTO_TEST_CASE(the_registers_refuse_what_the_switch_cannot_do) {
  CrosspointBench bench;
  elaborate();
  BOOST_TEST(bench.read(reg::radix, 1) == 4U);
  BOOST_TEST(bench.write(reg::staged + 16, 0) == tlm::TLM_ADDRESS_ERROR_RESPONSE);
  BOOST_TEST(bench.write(reg::staged + 2, 0) == tlm::TLM_ADDRESS_ERROR_RESPONSE);
  BOOST_TEST(bench.write(reg::staged, 0, 1, 2) == tlm::TLM_BURST_ERROR_RESPONSE);
  BOOST_TEST(bench.write(reg::staged, 4) == tlm::TLM_GENERIC_ERROR_RESPONSE);
  BOOST_TEST(bench.write(reg::active, 1) == tlm::TLM_GENERIC_ERROR_RESPONSE);
  BOOST_TEST(bench.write(reg::staged, 2) == tlm::TLM_OK_RESPONSE);
  BOOST_TEST(bench.write(reg::commit, 1) == tlm::TLM_GENERIC_ERROR_RESPONSE,
             "two left ports on right port 2");
  BOOST_TEST(bench.swap_first_two(10) == tlm::TLM_OK_RESPONSE);
  BOOST_TEST(bench.write(reg::commit, 1, 109) == tlm::TLM_GENERIC_ERROR_RESPONSE,
             "the crosspoint is still reconfiguring");
  BOOST_TEST(bench.write(reg::commit, 1, 110) == tlm::TLM_OK_RESPONSE);
  BOOST_TEST(bench.context.activity.switchings == 1U);
}

BOOST_AUTO_TEST_CASE(debug_transport_reads_registers_and_commits_nothing) {
  CrosspointBench bench;
  elaborate();
  bench.write(reg::staged, 3);
  std::uint32_t word = 1;
  tlm::tlm_generic_payload transaction;
  transaction.set_data_ptr(reinterpret_cast<unsigned char*>(&word));
  transaction.set_data_length(4);
  transaction.set_write();
  transaction.set_address(reg::commit);
  BOOST_TEST(bench.control->transport_dbg(transaction) == 0U);
  transaction.set_read();
  transaction.set_address(reg::staged);
  BOOST_TEST((bench.control->transport_dbg(transaction) == 4 && word == 3));
  BOOST_TEST(bench.context.activity.switchings == 0U);
}

BOOST_AUTO_TEST_SUITE_END()
