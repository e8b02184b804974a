#include <deque>
#include <random>
#include <regex>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/testbench/models/node/firmware/loops.hpp"
#include "lightloom/testbench/models/node/firmware_support.hpp"
#include "lightloom/testbench/support/program.hpp"

// With --log_level=message, these cases print the figures in docs/datasheets/cortex-m3.md.
BOOST_AUTO_TEST_SUITE(calibration)

using namespace lightloom;
using namespace lightloom::testbench;

std::string on_pops(int d, int g, const std::string& workload) {
  return fmt::format("fabric.kind=pops fabric.d={} fabric.g={} workload.kind={}", d, g, workload);
}
std::string torus_all_to_all(int side, int dims, const std::string& more = "") {
  return fmt::format("fabric.kind=sparse-torus fabric.side={} fabric.dims={} workload.kind=all-to-all {}",
                     side, dims, more);
}
std::string highway_sort(int nodes, const std::string& more) {
  return fmt::format("fabric.kind=highway fabric.nodes={} workload.kind=sort {}", nodes, more);
}

/// On a fixed schedule, a pass also shows that the firmware met the slot deadline that the table set.
void check_predicted(const std::string& settings, double time_tolerance = 0.1,
                     double cycles_tolerance = 0.12) {
  const Outcome outcome = testbench::lightloom("calibrate --json --tolerance 100 " + settings);
  BOOST_TEST_REQUIRE(outcome.exit_status == 0, settings << ": " << outcome.out << outcome.err);
  const double cycles_error = outcome.number("native.cycles") / outcome.number("firmware.cycles") - 1;
  const double time_error = outcome.number("native.time_ns") / outcome.number("firmware.time_ns") - 1;
  BOOST_TEST_MESSAGE(
      fmt::format("| {} | {:+.1f}% | {:+.1f}% |", settings, 100 * time_error, 100 * cycles_error));
  BOOST_TEST(std::abs(time_error) <= time_tolerance, settings << " has a time error of " << time_error);
  BOOST_TEST(std::abs(cycles_error) <= cycles_tolerance,
             settings << " has a cycle error of " << cycles_error);
}

BOOST_AUTO_TEST_CASE(the_table_fits_the_runs_that_it_was_calibrated_on) {
  check_predicted(on_pops(4, 4, "sum"), 0.1, 0.1);
  check_predicted(torus_all_to_all(3, 4), 0.1, 0.1);
  check_predicted(highway_sort(8, "workload.items=8192"), 0.1, 0.1);
}

BOOST_AUTO_TEST_CASE(the_table_predicts_other_sums) {
  check_predicted(on_pops(8, 8, "sum workload.problems=3 workload.items=500 seed=2"));
  check_predicted(on_pops(3, 2, "sum workload.items=20000 workload.format=int8 seed=3"));
  check_predicted(on_pops(2, 5, "sum workload.vector_length=9 workload.format=q8.8 seed=4"));
}

BOOST_AUTO_TEST_CASE(the_table_predicts_other_all_to_alls) {
  check_predicted(torus_all_to_all(6, 2, "seed=2"));
  check_predicted(torus_all_to_all(4, 3, "workload.vector_length=3 seed=3"));
  check_predicted(torus_all_to_all(2, 4, "workload.vector_length=16 workload.format=int16 seed=4"));
}

BOOST_AUTO_TEST_CASE(the_table_predicts_other_sorts) {
  check_predicted(highway_sort(3, "workload.items=40000 seed=2"));
  check_predicted(highway_sort(12, "workload.items=3000 workload.format=int8 seed=3"));
  check_predicted(highway_sort(16, "workload.items=100 workload.format=q8.8 seed=4"));
  std::string rising;
  std::string sawtooth;
  std::string equal;
  for (int key = 0; key < 5000; ++key) {
    rising += fmt::format("{}\n", key);
    sawtooth += fmt::format("{}\n", 99 - key % 100);
    equal += "7\n";
  }
  for (const auto& [file, keys] :
       {std::pair{"rising.csv", rising}, {"sawtooth.csv", sawtooth}, {"equal.csv", equal}}) {
    write_file(file, keys);
    check_predicted(highway_sort(6, fmt::format("workload.input={}", file)));
  }
}

BOOST_AUTO_TEST_CASE(the_table_predicts_other_kernels) {
  for (const char* workload :
       {"prefix-sum workload.items=900", "broadcast", "all-reduce workload.algorithm=ring",
        "all-to-all workload.algorithm=shifts", "shared-memory", "periodic workload.periods=3"})
    check_predicted(on_pops(3, 3, workload));
}

BOOST_AUTO_TEST_CASE(the_table_follows_the_refill_and_the_wait_states) {
  for (const char* fetch : {" node.refill_cycles=1", " node.refill_cycles=3", " node.flash_wait_states=3"}) {
    check_predicted(on_pops(3, 3, "all-reduce workload.algorithm=tree") + fetch, 0.15, 0.15);
    check_predicted(highway_sort(5, "workload.items=4000") + fetch, 0.15, 0.15);
  }
}

// At 1 MHz the optical transfer takes under one cycle, so the slot is the table's estimate with no slack.
BOOST_AUTO_TEST_CASE(the_table_bounds_the_slot_task) {
  for (const char* fetch : {"", " node.refill_cycles=1", " node.refill_cycles=3 node.flash_wait_states=5"}) {
    const std::string firmware = std::string(fetch) + " node.cpu=cortex-m3 node.clock_mhz=1";
    for (const char* workload :
         {"sum", "sum workload.problems=5 workload.vector_length=4", "prefix-sum", "all-reduce",
          "all-to-all workload.vector_length=8", "all-to-all workload.format=int8 workload.vector_length=32",
          "permute", "broadcast workload.items=30"})
      BOOST_TEST(run_verified(on_pops(4, 4, workload) + firmware).number("slots") > 0);
    BOOST_TEST(run_verified(torus_all_to_all(3, 4, firmware)).number("slots") > 0);
  }
}

BOOST_AUTO_TEST_CASE(the_table_prices_filters_and_dot_products) {
  std::deque<BareSystem> runs;
  const std::string one_node = "fabric.kind=pops fabric.d=1 fabric.g=1";
  std::mt19937 random(1);
  LoopJob job{};
  // The 16-bit words are small enough for a 32-bit sum, and the 32-bit words for a 64-bit sum.
  for (std::int16_t& word : job.short_words)
    word = static_cast<std::int16_t>(static_cast<int>(random() % 4000) - 2000);
  for (std::int32_t& word : job.long_words) word = static_cast<std::int32_t>(random()) >> 12;
  using enum LoopJob::Loop;
  for (const LoopJob::Loop loop : {fir, wide_fir, rounded_q15_fir, rounded_q16_dot_product}) {
    for (const std::uint32_t taps : {4U, 32U, 300U}) {
      job.loop = loop;
      job.taps = taps;
      runs.emplace_back(one_node, run_loop).job<LoopJob>() = job;
      runs.emplace_back(one_node + as_firmware(test_image("loops"))).job<LoopJob>() = job;
    }
  }
  systems::simulate();
  for (std::size_t index = 0; index < runs.size(); index += 2) {
    const LoopJob& native = runs[index].job<LoopJob>();
    const double error = runs[index].require_passed().time_ns / runs[index + 1].require_passed().time_ns - 1;
    const std::string row = fmt::format("| loop {}, {} taps | {:+.1f}% |", static_cast<int>(native.loop),
                                        native.taps, 100 * error);
    BOOST_TEST_MESSAGE(row);
    BOOST_TEST(std::abs(error) <= 0.15, row);
    BOOST_TEST(native.checksum == runs[index + 1].job<LoopJob>().checksum);
  }
}

BOOST_AUTO_TEST_CASE(calibrate_fails_a_kernel_that_charges_too_little_and_shows_where_the_cycles_go) {
  const Outcome outcome =
      testbench::lightloom("calibrate " + on_pops(2, 2, "sum workload.items=20000 node.add_cycles=1"));
  BOOST_TEST(outcome.exit_status == 1);
  BOOST_TEST(outcome.says("charges too little"));
  BOOST_TEST(
      std::regex_search(outcome.out, std::regex(R"(Share\n\s*lightloom::sum::scheduled_sum +\d+ +9\d\.\d%)")),
      outcome.out);
  check_refused("calibrate " + on_pops(2, 2, "traffic"), {"runs kernels"});
}

BOOST_AUTO_TEST_SUITE_END()
