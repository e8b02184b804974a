#include <cmath>
#include <map>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/models/core/random.hpp"
#include "lightloom/testbench/support/program.hpp"
#include "lightloom/testbench/support/trace.hpp"

BOOST_AUTO_TEST_SUITE(pops_sums)

using namespace lightloom::testbench;

/// Returns the number of slots that a sum takes, after checking that its trace and its result agree.
int counted_slots(int d, int g, const std::string& algorithm, const std::string& more = "") {
  const Outcome outcome = run_verified(
      fmt::format("fabric.kind=pops fabric.d={} fabric.g={} workload.algorithm={} {} --trace t.csv", d, g,
                  algorithm, more));
  const std::vector<TraceRow> trace = read_trace("t.csv");
  BOOST_TEST(obeys_pops_rules(trace, d));
  BOOST_TEST(slots_in(trace) == outcome.number("slots"));
  return static_cast<int>(slots_in(trace));
}

void check_published_counts(int g, int log_g) {
  const int n = g * g;
  BOOST_TEST(counted_slots(g, g, "transpose", "workload.problems=2") == 2 * 2 * log_g);
  BOOST_TEST(counted_slots(g, g, "paired", "workload.problems=3") == 2 * 2 * log_g);
  BOOST_TEST(counted_slots(g, g, "batched", fmt::format("workload.items={}", 4 * n)) == 4 * log_g + 1);
  BOOST_TEST(counted_slots(g, g, "batched", fmt::format("workload.items={}", 2 * n + 1)) == 4 * log_g + 1);
  BOOST_TEST(counted_slots(3 * g, g, "large-group") == 3 + 2 * log_g - 1);
  BOOST_TEST(counted_slots(g, g, "pipelined", "workload.problems=13") <= 13 + 2 * log_g);
}

BOOST_AUTO_TEST_CASE(published_counts_up_to_16_groups) {
  for (int log_g = 1; log_g <= 4; ++log_g) check_published_counts(1 << log_g, log_g);
}

BOOST_AUTO_TEST_CASE(at_scale_published_counts_for_32_and_64_groups) {
  check_published_counts(32, 5);
  check_published_counts(64, 6);
}

BOOST_AUTO_TEST_CASE(pipelining_beats_the_paper) {
  BOOST_TEST(counted_slots(16, 16, "paired", "workload.problems=64") == 256);
  BOOST_TEST(counted_slots(16, 16, "pipelined", "workload.problems=64") <= 72);
  BOOST_TEST(counted_slots(4, 4, "auto", "workload.problems=1000") <= 1004);
  BOOST_TEST(counted_slots(12, 12, "auto", "workload.problems=20") <= 28);
}

BOOST_AUTO_TEST_CASE(paired_sums_end_where_the_paper_says) {
  const Outcome outcome = run_verified("fabric.kind=pops fabric.d=16 fabric.g=16 workload.problems=2");
  BOOST_TEST(outcome.text("algorithm") == "paired");
  BOOST_TEST(outcome.number("slots") == 8);
  BOOST_TEST(std::get<std::int64_t>(outcome.list("schedule.holders")[0].content()) == 0);
  BOOST_TEST(std::get<std::int64_t>(outcome.list("schedule.holders")[1].content()) == 15 * 16);
}

BOOST_AUTO_TEST_CASE(each_hop_carries_what_its_sender_holds) {
  std::map<std::int64_t, std::int64_t> held;
  std::string rows;
  for (std::int64_t node = 0; node < 35; ++node)
    rows += std::to_string(held[node] = 2'000'000'000 - 7 * node) + "\n";
  write_file("in.csv", rows);
  run_verified(
      "fabric.kind=pops fabric.d=7 fabric.g=5 workload.format=int32 workload.input=in.csv --trace t.csv");
  for (const TraceRow& hop : read_trace("t.csv")) {
    BOOST_TEST(held.at(hop.from) == hop.value);
    held.at(hop.to) += hop.value;
    held.erase(hop.from);
  }
  BOOST_TEST(held.size() == 1U);
}

BOOST_AUTO_TEST_CASE(random_shapes_and_formats_sum_exactly) {
  lightloom::core::Random random(2, "shapes");
  for (int trial = 0; trial < 60; ++trial) {
    const int bits = 8 << random.below(3);
    const int fraction = static_cast<int>(random.below(bits));
    const std::int64_t max_raw = (std::int64_t{1} << (bits - 1)) - 1;
    const std::uint64_t vector_length = 1 + random.below(12);
    std::vector<std::int64_t> sums((1 + random.below(4)) * vector_length);
    std::string rows;
    for (std::uint64_t row = random.below(1 + random.below(150)) + 1; row > 0; --row) {
      for (std::int64_t& sum : sums) {
        const std::int64_t raw = (static_cast<std::int64_t>(random.below(2 * max_raw + 2)) - max_raw - 1) / 4;
        sum += raw;
        rows += fmt::format("{:.31f}{}", std::ldexp(static_cast<double>(raw), -fraction),
                            &sum == &sums.back() ? '\n' : ',');
      }
    }
    write_file("in.csv", rows);
    const std::uint64_t d = 1 + random.below(9);
    const std::uint64_t g = 1 + random.below(9);
    const Outcome outcome = run_verified(fmt::format(
        "fabric.kind=pops fabric.d={} fabric.g={} workload.format=q{}.{} workload.vector_length={} "
        "workload.input=in.csv node.offload={}",
        d, g, bits - fraction, fraction, vector_length, trial % 3 == 0));
    for (std::size_t word = 0; word < sums.size(); ++word) {
      const std::int64_t expected = std::clamp(sums[word], -max_raw - 1, max_raw);
      BOOST_TEST(std::ldexp(std::get<double>(outcome.list("sums").at(word).content()), fraction) == expected);
      BOOST_TEST(std::get<bool>(outcome.list("saturated").at(word).content()) == (expected != sums[word]));
    }
  }
}

BOOST_AUTO_TEST_CASE(only_a_total_that_does_not_fit_saturates) {
  write_file("in.csv", "127,127,-128\n127,127,-128\n-128,1,-1\n-120,0,0\n");
  const Outcome outcome = lightloom::testbench::lightloom(
      "run fabric.kind=pops fabric.d=2 fabric.g=2 workload.format=int8 workload.input=in.csv "
      "workload.output=out.csv");
  BOOST_TEST(outcome.exit_status == 0);
  BOOST_TEST(outcome.says("6, 127 (saturated), -128 (saturated)"));
  BOOST_TEST(read_file("out.csv") == "6,127,-128\n");
}

BOOST_AUTO_TEST_CASE(a_slot_carries_as_many_words_as_fit) {
  // The sum of sixteen 8-bit items needs 12 bits, so words are two bytes and 16 fit in a slot.
  BOOST_TEST(counted_slots(4, 4, "transpose", "workload.format=int8 workload.vector_length=16") == 4);
  BOOST_TEST(counted_slots(4, 4, "transpose", "workload.format=int8 workload.vector_length=17") == 8);
}

BOOST_AUTO_TEST_CASE(at_scale_65536_nodes) {
  const Outcome outcome = run_verified("fabric.kind=pops fabric.d=256 fabric.g=256");
  BOOST_TEST(outcome.number("slots") == 16);
  BOOST_TEST(outcome.number("hops") == 65535);
}

BOOST_AUTO_TEST_SUITE_END()
