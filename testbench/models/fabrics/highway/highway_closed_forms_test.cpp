#include <array>

#include <boost/test/unit_test.hpp>

#include "lightloom/models/fabrics/highway/highway_config.hpp"

// The expected figures come from the paper, or from its equations where its figures are wrong or missing.
BOOST_AUTO_TEST_SUITE(highway_closed_forms)

using namespace lightloom;
using namespace lightloom::planning;
using boost::test_tools::tolerance;

namespace {

BspMachine paper_machine(std::uint32_t nodes) {
  return {{}, {link_bandwidth_gbps({}, nodes), link_latency_ns({}, nodes)}};
}

}  // namespace

BOOST_AUTO_TEST_CASE(links_match_the_paper) {
  BOOST_TEST(link_bandwidth_gbps({}, 64) == 98.4, tolerance(5e-4));
  BOOST_TEST(fabrics::HighwayConfig().pool().link_gbps() == 98.2, tolerance(5e-4));
  BOOST_TEST(max_nodes({}, 1) == 235U);
  BOOST_TEST(max_nodes({}, 0.5) == 261U);
  BOOST_TEST(link_latency_ns({}, 235) == 412, tolerance(1e-3));
  BOOST_TEST(link_bandwidth_gbps({.relay_efficiency = 1}, 64) == 256);
}

BOOST_AUTO_TEST_CASE(the_pool_gives_far_links_more_transceivers) {
  // Of 8 per direction, 3 at 1 Gb/s and 5 at 0.5 Gb/s give each link 2.5 Gb/s. 3 Gb/s would need 9.
  const std::array rates{1.0, 0.5};
  const devices::TransceiverPool pool(rates, 16);
  BOOST_TEST(pool.link_gbps() == 2.5);
  BOOST_TEST(pool.transceivers_at(1) == 3U);
  BOOST_TEST(pool.transceivers_at(2) == 5U);
  BOOST_TEST(devices::TransceiverPool::needed(rates, 3) == 18);
  BOOST_TEST(devices::TransceiverPool(rates, 16, 3).link_gbps() == 7.5);
  BOOST_TEST(devices::TransceiverPool(rates, 3).link_gbps() == 0);
}

BOOST_AUTO_TEST_CASE(effective_bandwidth_spans_equation_22) {
  BOOST_TEST(effective_channel(paper_machine(64), {0, 0}).gbps == 0.497, tolerance(1e-3));
  BOOST_TEST(effective_channel(paper_machine(64), {1, 1}).gbps == 98.4, tolerance(5e-4));
}

BOOST_AUTO_TEST_CASE(each_host_transfer_that_is_not_hidden_adds_the_host_latency) {
  const BspMachine machine{{1, 10'000}, {100, 100}};
  BOOST_TEST(effective_channel(machine, {0.5, 0.75}).transfer_ns(1000) == 20'860, tolerance(1e-12));
  BOOST_TEST(effective_channel(machine, {0, 1}, 10).latency_ns == 1100);
  BOOST_TEST(effective_channel(machine, {1, 1}).latency_ns == 100);
}

BOOST_AUTO_TEST_CASE(start_up_latency_halves_the_rate_at_the_half_rate_size) {
  const Channel channel{2, 500};
  BOOST_TEST(channel.half_rate_bits() == 1000);
  BOOST_TEST(channel.ns_per_bit(1000) == 1);
  BOOST_TEST(program_ns(std::array<SuperstepCost, 2>{{{10, 1}, {20, 2}}}, 100) == 233);
  BOOST_TEST(cluster_pair({}, 64).gbps == 2.6 / (64 * 63), tolerance(1e-12));
}

BOOST_AUTO_TEST_CASE(minimum_run_lengths_and_merge_blocks) {
  BOOST_TEST(min_run_log2(paper_machine(64), 8).value() == 10U);
  BOOST_TEST(min_run_log2(paper_machine(64), 16).value() == 10U);
  BOOST_TEST(min_run_log2(paper_machine(64), 32).value() == 13U);
  BOOST_TEST(min_merge_blocks(paper_machine(235), {2.5e6, 235, 8}).value() == 59U);
  BOOST_TEST(!min_merge_blocks(paper_machine(64), {1e9, 64, 16}));
}

BOOST_AUTO_TEST_CASE(the_papers_example_on_235_nodes) {
  const SortProblem sort{2.5e6, 235, 8};
  const Overlap overlap = sort_overlap(sort, 9, 56);
  BOOST_TEST(sort_operations(sort) == 1'002'387, tolerance(1e-6));
  BOOST_TEST(effective_channel(paper_machine(235), overlap).gbps == 0.8998, tolerance(1e-4));
  BOOST_TEST(sort_communication_ns(paper_machine(235), sort, overlap) == 594'000, tolerance(1e-3));
  BOOST_TEST(sort_ns(paper_machine(235), sort, overlap, 1e5) == 1'896'387, tolerance(1e-3));
}

BOOST_AUTO_TEST_CASE(compute_to_communication_on_64_nodes) {
  const auto ratio = [](double bits) {
    const SortProblem sort{1e7, 64, bits};
    const Overlap up = sort_overlap(sort, min_run_log2(paper_machine(64), bits), std::nullopt);
    return sort_operations(sort) / sort_communication_ns(paper_machine(64), sort, up);
  };
  BOOST_TEST(ratio(16) == 1.9, tolerance(0.025));
  BOOST_TEST(ratio(32) == 0.9, tolerance(0.025));
}

BOOST_AUTO_TEST_SUITE_END()
