#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/testbench/support/program.hpp"

// With --log_level=message, these cases print the figures in docs/datasheets/cortex-m3.md.
BOOST_AUTO_TEST_SUITE(calibration)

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

/// At 1 pJ per busy cycle, the processors' dynamic energy in pJ equals their cycle count.
double busy_cycles(const Outcome& outcome) {
  return outcome.number("energy.parts.processors.dynamic_j") * 1e12;
}

/// Compares the cost table's prediction with the firmware. On a fixed schedule, a verified run also shows
/// that the firmware met the slot deadline that the table set.
void check_predicted(const std::string& settings, double tolerance = 0.2) {
  const std::string shared = settings + " energy.processor_pj_per_cycle=1 node.cost_table=cortex-m3";
  const Outcome predicted = run_verified(shared);
  const Outcome executed = run_verified(shared + " node.cpu=cortex-m3");
  const double cycles_error = busy_cycles(predicted) / busy_cycles(executed) - 1;
  const double time_error = predicted.number("time_ns") / executed.number("time_ns") - 1;
  BOOST_TEST_MESSAGE(fmt::format("| {} | {:.0f} | {:+.1f}% | {:+.1f}% |", settings, busy_cycles(executed),
                                 100 * cycles_error, 100 * time_error));
  BOOST_TEST(std::abs(cycles_error) <= tolerance, settings << " has a relative error of " << cycles_error);
  BOOST_TEST(std::abs(time_error) <= tolerance, settings << " has a relative error of " << time_error);
}

BOOST_AUTO_TEST_CASE(the_table_fits_the_runs_that_it_was_calibrated_on) {
  check_predicted(on_pops(4, 4, "sum"), 0.1);
  check_predicted(torus_all_to_all(3, 4), 0.1);
  check_predicted(highway_sort(8, "workload.items=8192"), 0.1);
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
        "all-to-all workload.algorithm=shifts", "shared-memory"})
    check_predicted(on_pops(3, 3, workload));
}

// At 1 MHz the optical transfer takes under one cycle, so the slot is the table's estimate with no slack.
BOOST_AUTO_TEST_CASE(the_table_bounds_the_slot_task) {
  for (const char* workload :
       {"sum", "sum workload.problems=5 workload.vector_length=4", "prefix-sum", "all-reduce",
        "all-to-all workload.vector_length=8", "permute", "broadcast workload.items=30"}) {
    BOOST_TEST(
        run_verified(on_pops(4, 4, workload) + " node.cpu=cortex-m3 node.clock_mhz=1").number("slots") > 0);
  }
}

BOOST_AUTO_TEST_SUITE_END()
