// Each shortcut that was taken for speed is checked against the plain way of getting the same result.

#include <algorithm>
#include <map>
#include <sstream>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/models/devices/credit_counters.hpp"
#include "lightloom/models/fabrics/pops/pops_reservation.hpp"
#include "lightloom/testbench/support/program.hpp"
#include "lightloom/testbench/support/trace.hpp"

BOOST_AUTO_TEST_SUITE(shortcuts)

using namespace lightloom;
using namespace lightloom::testbench;

// A probe keeps the timing wheel in step with SystemC, and sends packets through the network's own wires.
BOOST_AUTO_TEST_CASE(a_traced_run_has_the_same_result) {
  for (const char* fabric :
       {"packet fabric.topology=mesh:3x4", "packet fabric.topology=torus:4x4", "pops fabric.d=4 fabric.g=2",
        "sparse-torus fabric.side=3 fabric.dims=3",
        "scopin fabric.cluster_size=2 fabric.rows=2 fabric.cols=3", "highway fabric.nodes=6"}) {
    for (const char* workload :
         {"traffic workload.load=0.8 workload.messages=40 workload.message_bytes=100", "sum"}) {
      const std::string settings = fmt::format("fabric.kind={} workload.kind={}", fabric, workload);
      BOOST_TEST((run_verified(settings).out == run_verified(settings + " --trace hops.csv").out), settings);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_context_runs_ahead_only_as_far_as_its_limit) {
  struct Log {
    void call() { times.push_back(sc_core::sc_time_stamp().value()); }
    std::vector<std::uint64_t> times;
  } log;
  core::Context context;
  context.run_ahead_limit = 2000;
  for (const core::Time time : {1000, 2000, 3000}) context.wheel.at<&Log::call>(time, log);
  sc_core::sc_start();
  BOOST_TEST(log.times == (std::vector<std::uint64_t>{0, 0, 3000}));
}

BOOST_AUTO_TEST_CASE(a_fraction_takes_the_same_bits_as_a_uniform_integer) {
  core::Random fractions(7, "test");
  core::Random integers(7, "test");
  for (int draw = 0; draw < 10'000; ++draw)
    BOOST_TEST_REQUIRE(fractions.fraction() * 0x1p53 ==
                       static_cast<double>(integers.below(std::uint64_t{1} << 53)));
}

BOOST_AUTO_TEST_CASE(the_emptiest_buffer_is_the_first_with_the_most_space) {
  core::Random random(1, "credits");
  for (int draw = 0; draw < 2000; ++draw) {
    devices::CreditCounters credits(8, 4);
    for (std::uint32_t buffer = 0; buffer < 8; ++buffer)
      credits.spend(buffer, static_cast<std::uint32_t>(random.below(5)));
    const auto except = static_cast<std::uint32_t>(random.below(8));
    const auto flits = static_cast<std::uint32_t>(1 + random.below(4));
    std::uint32_t expected = devices::CreditCounters::no_buffer;
    for (std::uint32_t buffer = 2, most = flits - 1; buffer < 6; ++buffer) {
      if (buffer == except || credits.free_flits(buffer) <= most) continue;
      most = credits.free_flits(expected = buffer);
    }
    BOOST_TEST_REQUIRE(credits.emptiest(2, 4, flits, except) == expected);
  }
}

struct ArrivalSlots final : core::PacketSink, core::Probe {
  void arrived(core::PacketPtr /*packet*/) override {}
  void lost(core::PacketPtr /*packet*/, const std::string& reason) override { BOOST_ERROR(reason); }
  void hopped(const core::Hop& hop) override { slots[{hop.from, hop.to}].push_back(hop.slot); }

  std::map<std::pair<std::uint64_t, std::uint64_t>, std::vector<std::uint64_t>> slots;
};

BOOST_AUTO_TEST_CASE(the_pops_arbiter_grants_what_a_scan_of_every_request_would) {
  const fabrics::PopsConfig config{.d = 5, .g = 3};
  constexpr std::uint32_t request_slots = 2;
  core::Context context;
  fabrics::PopsReservation fabric("pops", context, config, config.slot_timing().length(), request_slots);
  ArrivalSlots seen;
  fabric.attach(seen);
  context.probes.push_back(&seen);

  using Pair = std::pair<std::uint64_t, std::uint64_t>;
  std::vector<Pair> requests;
  std::map<Pair, int> queued;
  core::Random random(1, "requests");
  for (std::uint64_t id = 0; id < 400; ++id) {
    core::PacketPtr packet = context.packets.make();
    packet->id = id;
    packet->source = static_cast<core::NodeId>(random.below(15));
    packet->destination = static_cast<core::NodeId>(random.below(1 + random.below(15)));
    if (queued[{packet->source, packet->destination}]++ == 0)
      requests.emplace_back(packet->source, packet->destination);
    fabric.inject(std::move(packet));
  }
  sc_core::sc_start();

  decltype(seen.slots) expected;
  for (std::uint64_t slot = request_slots; !requests.empty(); ++slot) {
    std::vector<Pair> granted;
    for (const Pair& pair : std::exchange(requests, {})) {
      const bool conflicts = std::ranges::any_of(granted, [&](const Pair& other) {
        return other.first == pair.first || other.second == pair.second ||
               (other.first / config.d == pair.first / config.d &&
                other.second / config.d == pair.second / config.d);
      });
      (conflicts ? requests : granted).push_back(pair);
    }
    for (const Pair& pair : granted) {
      expected[pair].push_back(slot);
      if (--queued[pair] > 0) requests.push_back(pair);
    }
  }
  BOOST_TEST((seen.slots == expected));
}

BOOST_AUTO_TEST_CASE(a_slot_that_is_arbitrated_twice_grants_its_coupler_once) {
  const fabrics::PopsConfig config{.d = 4, .g = 1};
  core::Context context;
  fabrics::PopsReservation fabric("pops", context, config, config.slot_timing().length(), 0);
  ArrivalSlots seen;
  fabric.attach(seen);
  context.probes.push_back(&seen);
  for (const core::NodeId source : {0, 2}) {
    core::PacketPtr packet = context.packets.make();
    packet->source = source;
    packet->destination = source + 1;
    fabric.inject(std::move(packet));
    context.wheel.run_until(0);
  }
  sc_core::sc_start();
  BOOST_TEST((seen.slots == decltype(seen.slots){{{0, 1}, {0}}, {{2, 3}, {1}}}));
}

BOOST_AUTO_TEST_CASE(auto_skips_the_greedy_sum_only_where_it_cannot_be_shorter) {
  for (const char* shape : {"d=24 fabric.g=1", "d=16 fabric.g=2", "d=24 fabric.g=4", "d=16 fabric.g=8"}) {
    for (const int problems : {1, 3}) {
      const auto slots = [&](const char* algorithm) {
        return run_verified(
                   fmt::format("fabric.kind=pops fabric.{} workload.problems={} workload.algorithm={}", shape,
                               problems, algorithm))
            .number("slots");
      };
      BOOST_TEST(slots("auto") == std::min(slots("pipelined"), slots("large-group")),
                 shape << ", " << problems);
    }
  }
}

BOOST_AUTO_TEST_CASE(the_waveform_counts_the_hops_that_the_trace_lists) {
  run_verified(
      "fabric.kind=packet fabric.topology=mesh:2x2 workload.kind=traffic workload.messages=30 --trace "
      "hops.csv --vcd hops.vcd");
  std::map<std::uint64_t, std::uint64_t> expected;
  for (const auto& hop : read_trace("hops.csv")) ++expected[hop.to];

  std::map<std::string, std::uint64_t> node_of_code;
  std::map<std::uint64_t, std::uint64_t> received;
  std::vector<std::uint64_t> times;
  std::istringstream waveform(read_file("hops.vcd"));
  for (std::string previous, word; waveform >> word; previous = word) {
    if (word == "received") node_of_code.emplace(previous, node_of_code.size());
    if (word.starts_with('#')) times.push_back(std::stoull(word.substr(1)));
    if (previous.starts_with('b') && node_of_code.contains(word))
      received[node_of_code[word]] = std::stoull(previous.substr(1), nullptr, 2);
  }
  BOOST_TEST((received == expected));
  BOOST_TEST(times.size() > 30);
  BOOST_TEST((std::ranges::adjacent_find(times, std::greater_equal()) == times.end()),
             "the time must increase");
}

BOOST_AUTO_TEST_SUITE_END()
