#include <cmath>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/testbench/platforms/sweep/sweep_support.hpp"

BOOST_AUTO_TEST_SUITE(sweep_points)

using namespace lightloom::testbench;
using namespace lightloom::testbench::sweeps;
using lightloom::scenario::Value;

const std::string pops = "fabric.kind=pops ";
const std::string four_nodes = "fabric.kind=pops fabric.d=2 fabric.g=2 ";
const std::string traffic = "workload.kind=traffic workload.warmup_ns=500 workload.duration_ns=3000 ";

/// Checks that the row holds every scalar of the JSON at full precision, except those under `scenario`.
void check_row_holds(const Row& row, const Value& value, const std::string& name = "") {
  BOOST_TEST_INFO(name);
  if (const auto* fields = std::get_if<Value::Record>(&value.content())) {
    for (const auto& [inner, field] : *fields) {
      if (inner != "scenario")
        check_row_holds(row, field, name.empty() ? inner : fmt::format("{}.{}", name, inner));
    }
  } else if (const auto* real = std::get_if<double>(&value.content())) {
    BOOST_TEST(std::strtod(row.at(name).c_str(), nullptr) == *real);
  } else if (const auto* integer = std::get_if<std::int64_t>(&value.content())) {
    BOOST_TEST(row.at(name) == std::to_string(*integer));
  } else if (const auto* flag = std::get_if<bool>(&value.content())) {
    BOOST_TEST(row.at(name) == (*flag ? "true" : "false"));
  } else if (const auto* text = std::get_if<std::string>(&value.content())) {
    BOOST_TEST(row.at(name) == *text);
  }
}

BOOST_AUTO_TEST_CASE(a_point_equals_its_scenario_run_alone_whatever_the_jobs) {
  const std::string shared = pops + traffic + "fabric.g=2 seed=7 ";
  const std::string varied = "--vary fabric.d=2,4 --vary workload.load=0.02,2 ";
  run_sweep(shared + varied + "--out one --jobs 1");
  run_sweep(shared + varied + "--out three --jobs 3");
  BOOST_TEST(read_file("one/results.csv") == read_file("three/results.csv"));
  BOOST_TEST(column_of("one", "status") == "ok saturated ok saturated");
  for (const Row& row : rows_of("one/results.csv")) {
    check_row_holds(row, run(fmt::format("{}fabric.d={} workload.load={}", shared, row.at("fabric.d"),
                                         row.at("workload.load")))
                             .json);
  }
}

BOOST_AUTO_TEST_CASE(keys_are_crossed_or_paired) {
  run_sweep(pops + "--vary fabric.d=2,4,8 --with fabric.g=8,4,2 --vary workload.problems=1,2 --out a");
  BOOST_TEST(column_of("a", "fabric.d") == "2 2 4 4 8 8");
  BOOST_TEST(column_of("a", "workload.problems") == "1 2 1 2 1 2");
  BOOST_TEST(column_of("a", "nodes") == "16 16 16 16 16 16");
  run_sweep("--out b --vary Fabric.D=1,2 fabric.g=1..2 fabric.kind=pops");
  BOOST_TEST(column_of("b", "nodes") == "1 2 2 4");
}

BOOST_AUTO_TEST_CASE(ranges_hit_their_ends_exactly) {
  const std::map<std::string, std::string> ranges{{"1..3,7", "1 2 3 7"},
                                                  {"0.1..0.5:0.1", "0.1 0.2 0.3 0.4 0.5"},
                                                  {"-0.3..0.1:0.1", "-0.3 -0.2 -0.1 0 0.1"},
                                                  {"3..-3:4", "3 -1"},
                                                  {"16..2:x2", "16 8 4 2"},
                                                  {"0.001..10:x10", "0.001 0.01 0.1 1 10"},
                                                  {"auto,2..2", "auto 2"}};
  for (const auto& [range, values] : ranges) {
    run_sweep(fmt::format("{}--budget --vary optics.laser_dbm={} --out a", four_nodes, range));
    BOOST_TEST(column_of("a", "optics.laser_dbm") == values);
    remove_all(scratch() / "a");
  }
}

BOOST_AUTO_TEST_CASE(values_may_be_lists_tolerances_files_or_left_out) {
  run_sweep(four_nodes + "--budget --vary optics.losses.splice=-,2,{1,2,3.5} --out a");
  const std::vector<Row> rows = rows_of("a/results.csv");
  const auto extra_loss = [&](std::size_t row) {
    return std::stod(rows.at(row).at("budget.loss_db")) - std::stod(rows[0].at("budget.loss_db"));
  };
  BOOST_CHECK_CLOSE(extra_loss(1), 2, 1e-9);
  BOOST_CHECK_CLOSE(extra_loss(2), 3.5, 1e-9);

  run_sweep(four_nodes +
            "workload.kind=traffic workload.messages=5 --vary workload.senders=[0,1,3],all,2 --out b");
  BOOST_TEST(column_of("b", "messages.created") == "15 20 5");

  write_file("in/pops.toml", "[fabric]\nkind = 'pops'\nd = 2\ng = 3\n[workload]\nproblems = 9\n");
  write_file("in/line.toml", "[fabric]\nkind = 'packet'\ntopology = 'line.edges'\n");
  write_file("in/line.edges", "0 1\n1 2\n");
  run_sweep("--vary scenario=in/pops.toml,in/line.toml --vary workload.problems=1,2 --out c");
  BOOST_TEST(column_of("c", "nodes") == "6 6 3 3");
  BOOST_TEST(column_of("c", "hardware.couplers") == "9 9 0 0");
}

BOOST_AUTO_TEST_CASE(a_key_and_a_result_of_one_name_each_have_a_column) {
  run_sweep(four_nodes + "--vary energy.lasers=gated,always-on --out a");
  BOOST_TEST(column_of("a", "energy.lasers") == "gated always-on");
  BOOST_TEST(column_of("a", "result.energy.lasers") == "8 8");
}

BOOST_AUTO_TEST_CASE(failed_and_invalid_points_are_rows_with_reasons) {
  const Outcome outcome =
      run_sweep(pops + "fabric.g=2 expect.max_slots=2 --vary fabric.d=0,8,many,2 --out a", 1);
  BOOST_TEST(column_of("a", "status") == "invalid expectation-failed invalid ok");
  const std::vector<Row> rows = rows_of("a/results.csv");
  BOOST_TEST(rows[0].at("reason").starts_with("fabric.d = 0: it must be a whole number from 1"));
  BOOST_TEST(rows[0].at("nodes") == "");
  BOOST_TEST(rows[1].at("reason").starts_with("expect.max_slots = 2, but slots is"));
  BOOST_TEST(rows[3].at("reason") == "");
  BOOST_TEST(outcome.says("4 points: 1 ok, 1 expectation-failed, 2 invalid"));
}

BOOST_AUTO_TEST_CASE(a_budget_equals_the_budget_alone) {
  run_sweep(pops + "fabric.g=2 optics.laser_dbm=0 --budget --vary fabric.d=4,4096 --out a", 1);
  BOOST_TEST(column_of("a", "status") == "ok does-not-close");
  for (const Row& row : rows_of("a/results.csv")) {
    check_row_holds(row, lightloom::testbench::lightloom(
                             "budget --json fabric.kind=pops fabric.g=2 optics.laser_dbm=0 fabric.d=" +
                             row.at("fabric.d"))
                             .json);
  }
}

BOOST_AUTO_TEST_CASE(seeds_give_means_and_student_t_intervals) {
  const std::string scenario = four_nodes + traffic + "workload.load=0.05 ";
  run_sweep(scenario + "seed=10 --seeds 3 --out a");
  std::vector<double> alone;
  for (const char* seed : {"seed=10", "seed=11", "seed=12"})
    alone.push_back(run(scenario + seed).number("latency_ns.mean"));
  const double mean = (alone[0] + alone[1] + alone[2]) / 3;
  const double deviation = std::hypot(alone[0] - mean, alone[1] - mean, alone[2] - mean) / std::sqrt(2);
  BOOST_TEST(deviation > 0);
  BOOST_CHECK_CLOSE(std::stod(column_of("a", "latency_ns.mean")), mean, 1e-9);
  // Student's t is 4.303 for 95% confidence and two degrees of freedom.
  BOOST_CHECK_CLOSE(std::stod(column_of("a", "latency_ns.mean.ci95")), 4.303 * deviation / std::sqrt(3),
                    0.02);
  BOOST_TEST(column_of("a", "nodes") + " " + column_of("a", "nodes.ci95") == "4 0");
  const Row last = rows_of("a/seeds.csv").at(2);
  BOOST_TEST(last.at("seed") == "12");
  BOOST_TEST(std::stod(last.at("latency_ns.mean")) == alone[2]);
}

BOOST_AUTO_TEST_CASE(one_failing_seed_fails_the_point) {
  const std::string scenario = four_nodes + "workload.kind=traffic workload.messages=20 ";
  const double first = run(scenario + "seed=1").number("time_ns");
  const double second = run(scenario + "seed=2").number("time_ns");
  run_sweep(fmt::format("{}expect.max_time_ns={} --seeds 2 --out a", scenario, (first + second) / 2), 1);
  BOOST_TEST(column_of("a", "status") == "expectation-failed");
  BOOST_TEST(column_of("a", "reason").starts_with("with 1 of 2 seeds: expect.max_time_ns"));
}

BOOST_AUTO_TEST_CASE(the_pareto_front_omits_points_that_are_dominated_fail_or_do_not_close) {
  // More power raises the margin, and more loss lowers it. At the minimum power the budget does not close,
  // and the maximum power exceeds its bound.
  const std::string sweep = four_nodes +
                            "faults.ber=0 expect.max_laser_w=0.1 --vary optics.laser_dbm=-40,-5,0,0,3,20 "
                            "--with optics.losses.splice=0,0,0,0,4,0 --out a --pareto ";
  run_sweep(sweep + "energy.laser_w,max:budget.margin_db", 1);
  BOOST_TEST(column_of("a", "status") == "ok ok ok ok ok expectation-failed");
  BOOST_TEST(column_of("a", "pareto") == "false true true true false false");
  const Outcome json = run_sweep(sweep + "MAX:optics.laser_dbm --json", 1);
  BOOST_TEST(column_of("a", "pareto") == "false false false false true false");
  BOOST_TEST(json.list("pareto").at(0).text("goal") == "max");
  BOOST_TEST(json.list("rows").size() == 6);
  check_refused("sweep " + sweep + "laser_w", {"did you mean energy.laser_w?", "saved"});
  check_refused("sweep " + sweep + "algorithm", {"not a number"});
}

BOOST_AUTO_TEST_CASE(a_saturated_point_cannot_win_on_latency) {
  const std::string sweep =
      four_nodes + traffic + "--vary workload.load=0.02,2 --out a --pareto max:load.accepted";
  run_sweep(sweep);
  BOOST_TEST(column_of("a", "pareto") == "false true");
  run_sweep(sweep + ",latency_ns.mean");
  BOOST_TEST(column_of("a", "pareto") == "true false");
}

BOOST_AUTO_TEST_CASE(the_search_finds_the_load_that_fills_the_bottleneck) {
  // In a line of four nodes, two senders share the middle link each way, so each gets at most half its rate.
  const std::string scenario =
      "fabric.kind=packet fabric.topology=mesh:4 workload.kind=traffic workload.pattern=bit-complement "
      "workload.warmup_ns=500 workload.duration_ns=8000 ";
  run_sweep(scenario + "--saturation --vary expect.max_time_ns=-,1 --out a", 1);
  const std::vector<Row> rows = rows_of("a/results.csv");
  const Row& found = rows.at(0);
  BOOST_CHECK_CLOSE(std::stod(found.at("saturation.load")), 0.5, 6);
  BOOST_CHECK_CLOSE(std::stod(found.at("saturation.load_gbps")), 32, 6);
  BOOST_CHECK_CLOSE(std::stod(found.at("saturation.saturated_load")), std::stod(found.at("saturation.load")),
                    1.001);
  check_row_holds(found, run(scenario + "workload.load=" + found.at("saturation.load")).json);
  BOOST_TEST(run(scenario + "workload.load=" + found.at("saturation.saturated_load")).text("status") ==
             "saturated");
  BOOST_TEST(rows.at(1).at("status") == "expectation-failed");
  BOOST_TEST(rows.at(1).at("saturation.load") == found.at("saturation.load"));

  run_sweep(scenario + "--saturation workload.load_gbps=60 --out from_above");
  BOOST_CHECK_CLOSE(std::stod(column_of("from_above", "saturation.load")), 0.5, 6);
}

BOOST_AUTO_TEST_CASE(bad_input_is_refused_and_leaves_no_folder) {
  const std::map<std::string, std::string> cases{
      {"", "something to vary"},
      {"--vary optics.lazer_dbm=1,2", "did you mean optics.laser_dbm?"},
      {"--vary seed=1,2 sede=1", "did you mean seed?"},
      {"--vary seed", "key=a,b,c"},
      {"--vary seed=1,,2", "empty value"},
      {"--vary seed=1:5:2", "write a range as"},
      {"--vary seed=1..nan", "write a range as"},
      {"--vary seed=1..5:0", "never reaches"},
      {"--vary seed=0..8:x2", "the same sign"},
      {"--vary node.clock_mhz=0.1..0.5", "needs a step"},
      {"--vary optics.losses.a=[1,2", "optics.losses.a=[1,2"},
      {"--vary seed=1,2 --vary seed=3", "varied twice"},
      {"--vary fabric.d=1,2", "both set and varied"},
      {"--with seed=1,2", "needs a --vary"},
      {"--vary seed=1,2 --with workload.problems=1..3", "has 3 values, but seed"},
      {"--vary seed=1,2 --seeds 2", "not both"},
      {"--vary seed=1..1e18", "limit of 100000 runs"},
      {"--vary seed=1..1000 --vary workload.problems=1..101", "limit of 100000 runs"},
      {"--vary workload.problems=1..1000 --seeds 101", "limit of 100000 runs"},
      {"--vary seed=1,2 --jobs 0", "--jobs"},
      {"--vary seed=1,2 --timeout nan", "--timeout"},
      {"--vary seed=1,2 --pareto best:slots", "write a goal as"},
      {"--vary seed=1,2 --report absent/page.html", "cannot write"},
      {"--vary seed=1,2 workload.output=sum.csv", "workload.output"},
      {"--vary fabric.vcs=1,2", "fabric.vcs is not used"},
      {"--vary fabric.vcs=1,2 --commands", "fabric.vcs is not used"},
      {"--vary workload.problems=1,2 --budget", "not used by a budget"},
      {"--vary workload.load=0.1,0.2 --saturation", "chooses the load"},
      {"--saturation", "needs workload.kind=traffic"}};
  for (const auto& [arguments, message] : cases) {
    check_refused(fmt::format("sweep {}--out a {}", four_nodes, arguments), {message});
    BOOST_TEST(!exists(scratch() / "a"), arguments);
  }
}

BOOST_AUTO_TEST_SUITE_END()
