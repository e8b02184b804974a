#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/testbench/platforms/replay/recording.hpp"
#include "lightloom/testbench/support/confined.hpp"
#include "lightloom/testbench/support/trace_files.hpp"

BOOST_AUTO_TEST_SUITE(netrace_files)

using namespace lightloom::testbench;

const std::string netrace_input =
    " workload.kind=replay workload.input_format=netrace workload.input=app.tra";
const std::string netrace_on_mesh = "fabric.kind=packet fabric.topology=mesh:4x2" + netrace_input;
constexpr std::uint8_t request = NetracePacket::read_request;
constexpr std::uint8_t response = NetracePacket::read_response;

/// In each region a response waits for its request. The first is due too early, and the second late.
const std::vector<NetraceRegion> two_regions{
    {1000, {{10, 0, request, 0, 7, {1}}, {11, 1, response, 7, 0, {3}}, {500, 2, request, 2, 2}}},
    {4000, {{1200, 3, request, 0, 5, {4}}, {3000, 4, response, 5, 0}}}};

std::vector<RecordedRow> packets_replayed(const std::string& more) {
  write_file("app.tra", netrace_bytes(8, two_regions));
  run_verified(netrace_on_mesh + " --record out.csv " + more);
  return read_recording("out.csv");
}

BOOST_AUTO_TEST_CASE(a_file_gives_the_same_counts_on_every_fabric) {
  write_file("app.tra.bz2", bzip2_of(netrace_bytes(8, two_regions)));
  for (const std::string& fabric : small_fabrics()) {
    const Outcome outcome = run_verified(fabric + netrace_input + ".bz2");
    BOOST_TEST(outcome.number("messages.delivered") == 5);
    BOOST_TEST(outcome.number("messages.delivered_bytes") == 3 * 8 + 2 * 72);
  }
}

BOOST_AUTO_TEST_CASE(a_packet_waits_for_its_cycle_and_its_dependencies) {
  const std::vector<RecordedRow> timed = packets_replayed("workload.netrace.clock_period_ps=500");
  BOOST_TEST_REQUIRE(timed.size() == 5U);
  BOOST_TEST(timed[0].picoseconds("time_ns") == 5'000);
  BOOST_TEST(timed[1].picoseconds("time_ns") == timed[0].picoseconds("delivered_ns"));
  BOOST_TEST(timed[4].picoseconds("time_ns") == 1'500'000);

  // At the causal pace, the chain of four ends before the independent packet begins.
  const std::vector<RecordedRow> causal = packets_replayed("workload.pace=causal");
  for (const std::size_t row : {1, 2, 3})
    BOOST_TEST(causal[row].picoseconds("time_ns") == causal[row - 1].picoseconds("delivered_ns"));
  BOOST_TEST(causal[4].picoseconds("time_ns") == 500'000);
}

BOOST_AUTO_TEST_CASE(a_region_is_replayed_alone_from_its_own_start) {
  BOOST_TEST(packets_replayed("workload.netrace.region=0").size() == 3U);
  const std::vector<RecordedRow> second = packets_replayed("workload.netrace.region=1");
  BOOST_TEST_REQUIRE(second.size() == 2U);
  BOOST_TEST(second[0].picoseconds("time_ns") == 200'000);
  BOOST_TEST(second[1].at("source") == "5");
  check_refused("run " + netrace_on_mesh + " workload.netrace.region=2", {"no region 2", "it has 2"});
}

BOOST_AUTO_TEST_CASE(a_wrong_packet_is_refused_by_its_id) {
  const auto check = [](std::vector<NetracePacket> packets, std::initializer_list<std::string_view> words) {
    write_file("app.tra", netrace_bytes(4, {{100, std::move(packets)}}));
    check_refused("run " + netrace_on_mesh, words);
  };
  check({{1, 7, 99, 0, 1}}, {"packet 7", "unknown type 99"});
  check({{1, 7, request, 0, 4}}, {"packet 7", "node 4"});
  check({{1, 7, request, 0, 1, {8}}, {2, 8, request, 0, 1, {7}}}, {"packet 8", "cycle"});
  check({{1, 7, request, 0, 1}, {2, 5, request, 0, 1, {7}}}, {"packet 5", "before packet 7"});
  check({{5, 7, request, 0, 1}, {4, 8, request, 0, 1}}, {"packet 8", "earlier cycle"});
  check({}, {"no packets"});
  write_file("app.tra", netrace_bytes(64, two_regions));
  check_refused("run " + netrace_on_mesh, {"64 nodes", "only 8"});
}

BOOST_AUTO_TEST_CASE(a_truncated_or_misnamed_file_is_refused) {
  const std::string plain = netrace_bytes(8, two_regions);
  const std::string packed = bzip2_of(plain);
  for (std::size_t length = 0; length < plain.size(); length += 7) {
    write_file("app.tra", plain.substr(0, length));
    check_refused("run " + netrace_on_mesh, {"app.tra is truncated"});
  }
  for (const std::size_t length : {std::size_t{3}, packed.size() / 2, packed.size() - 1}) {
    write_file("app.tra.bz2", packed.substr(0, length));
    check_refused("run " + netrace_on_mesh + ".bz2", {"app.tra.bz2", "truncated"});
  }
  write_file("app.tra", packed);
  check_refused("run " + netrace_on_mesh, {"not a Netrace file", ".bz2"});
  write_file("app.tra", plain + plain);
  check_refused("run " + netrace_on_mesh, {"more than the 5 packets"});
}

BOOST_AUTO_TEST_CASE(at_scale_a_long_file_is_streamed) {
  constexpr std::uint32_t many = 1'000'000;
  for (const std::uint32_t count : {100U, many}) {
    std::vector<NetraceRegion> regions{{100 * count}};
    for (std::uint32_t id = 0; id < count; ++id)
      regions[0].packets.push_back({100 * id, id, request, 0, 1, {id + 1}});
    write_file(fmt::format("app.tra{}", count), netrace_bytes(8, regions));
  }
  const auto peak_bytes_for = [](std::uint32_t count) {
    const ConfinedOutcome outcome =
        ConfinedRun(fmt::format("run --json {}{}", netrace_on_mesh, count)).wait();
    BOOST_TEST(outcome.number("messages.delivered") == count);
    return outcome.peak_bytes;
  };
  BOOST_TEST(peak_bytes_for(many) < peak_bytes_for(100) + 4 * many);
}

BOOST_AUTO_TEST_CASE(the_example_file_has_one_read_per_node) {
  NetraceRegion region{160};
  for (std::uint8_t node = 0; node < 16; ++node) {
    const auto home = static_cast<std::uint8_t>(15 - node);
    region.packets.push_back({10U * node, 2U * node, request, node, home, {2U * node + 1}});
    region.packets.push_back({10U * node + 5, 2U * node + 1, response, home, node});
  }
  BOOST_TEST((read_file(source_path("platforms/examples/traces/reads.tra")) == netrace_bytes(16, {region})));
}

BOOST_AUTO_TEST_SUITE_END()
