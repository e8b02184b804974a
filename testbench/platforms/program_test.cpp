#include "lightloom/testbench/support/program.hpp"

#include <algorithm>

#include <boost/test/unit_test.hpp>

BOOST_AUTO_TEST_SUITE(program)

using namespace lightloom::testbench;
using lightloom::testbench::lightloom;

std::string on_pops(const std::string& more) { return "run fabric.kind=pops fabric.d=4 fabric.g=4 " + more; }

BOOST_AUTO_TEST_CASE(bad_settings_are_named) {
  check_refused(on_pops("workload.problem=2"), {"workload.problem", "did you mean workload.problems"});
  check_refused(on_pops("laser_dbm=2"), {"did you mean optics.laser_dbm"});
  check_refused(on_pops("fabric.d=0"), {"fabric.d = 0", "from 1 to"});
  check_refused(on_pops("fabric.d=2.5"), {"fabric.d = 2.5", "whole number"});
  check_refused(on_pops("optics.laser_dbm=nan"), {"optics.laser_dbm = nan"});
  check_refused(on_pops("optics.insertion_db={3,2,1}"), {"optics.insertion_db", "must not decrease"});
  check_refused(on_pops("workload.format=q10.10"), {"workload.format = q10.10", "8, 16 or 32"});
  check_refused(on_pops("workload.input=absent.csv"), {"absent.csv", "No such file"});
  check_refused(on_pops("workload.input=."), {"directory"});
  check_refused(on_pops("fabric.d=6 workload.algorithm=paired"),
                {"workload.algorithm = paired", "POPS(6,4)", "d = g"});
  check_refused(on_pops("workload.algorithm=fastest"), {"workload.algorithm = fastest", "pipelined"});
  check_refused(on_pops("workload.load=0.5"), {"workload.load is not used by sum"});
  check_refused(on_pops("fabric.access=tdma"), {"fabric.access is not used"});
  check_refused("run fabric.kind=pops fabric.d=4", {"fabric.g is missing"});
  check_refused("run", {"fabric.kind is missing", "pops"});
  check_refused("run absent.toml", {"absent.toml"});
  check_refused("frobnicate", {"subcommand"});
}

BOOST_AUTO_TEST_CASE(arguments_override_a_file_and_its_paths_are_relative_to_it) {
  write_file("deep/data.csv", "1\n2\n");
  write_file("deep/s.toml",
             "\xEF\xBB\xBF[Fabric]\r\nKind = 'POPS'\r\nd = 2\r\ng = 2\r\n[workload]\r\ninput = 'data.csv'\r\n"
             "output = 'out.csv'\r\n[optics]\r\nlaser_dbm = {min = 1, typ = 2, max = 3}\r\n");
  const Outcome outcome = run_verified("deep/s.toml fabric.d=3");
  BOOST_TEST(outcome.number("nodes") == 6);
  BOOST_TEST(outcome.number("scenario.fabric.d") == 3);
  BOOST_TEST(outcome.number("scenario.workload.items") == 2);
  BOOST_TEST(outcome.number("budget.laser_dbm") == 1);
  BOOST_TEST(read_file("deep/out.csv") == "3\n");
}

BOOST_AUTO_TEST_CASE(a_bad_file_is_named_by_line) {
  write_file("s.toml", "[fabric]\nkind = 'pops'\nd = 0\ng = 1\n");
  check_refused("run s.toml", {"s.toml:3", "fabric.d = 0"});
  write_file("s.toml", "[fabric]\nkind = pops\n");
  check_refused("run s.toml", {"s.toml:2"});
  write_file("s.toml", "[fabric]\nd = 1\nD = 2\n");
  check_refused("run s.toml", {"fabric.d is given twice"});
}

BOOST_AUTO_TEST_CASE(each_broken_expectation_fails_the_run) {
  BOOST_TEST(
      lightloom(
          on_pops("expect.max_slots=4 expect.max_time_ns=1e5 expect.min_margin_db=30 expect.max_ber=1e-15"))
          .exit_status == 0);
  for (const std::string broken : {"expect.max_slots=3", "expect.max_time_ns=100", "expect.min_margin_db=40",
                                   "expect.max_ber=1e-15 optics.laser_dbm=-15"}) {
    const Outcome outcome = lightloom(on_pops(broken + " --json"));
    BOOST_TEST(outcome.exit_status == 1);
    BOOST_TEST(outcome.text("status") == "expectation-failed");
    BOOST_TEST(outcome.err.find(broken.substr(0, broken.find('='))) != std::string::npos);
  }
}

BOOST_AUTO_TEST_CASE(a_seed_repeats_byte_for_byte) {
  const Outcome first = lightloom(on_pops("seed=5 --json"));
  BOOST_TEST(first.err.empty());
  BOOST_TEST(first.out == lightloom(on_pops("seed=5 --json --trace t.csv --vcd w.vcd")).out);
  BOOST_TEST(std::get<double>(first.list("sums")[0].content()) !=
             std::get<double>(lightloom(on_pops("--json")).list("sums")[0].content()));
}

BOOST_AUTO_TEST_CASE(the_summary_fits_a_screen) {
  const Outcome outcome = lightloom(on_pops("workload.problems=100"));
  BOOST_TEST(std::ranges::count(outcome.out, '\n') <= 24);
  BOOST_TEST(outcome.says("103 counted; formula m + log n - 1 = 103; lower bound 94"));
}

BOOST_AUTO_TEST_CASE(the_waveform_holds_the_values_carried) {
  write_file("in.csv", "0\n21\n");
  run_verified(
      "fabric.kind=pops fabric.d=2 fabric.g=1 workload.format=int8 workload.input=in.csv "
      "workload.algorithm=large-group --vcd wave");
  const std::string wave = read_file("wave");
  BOOST_TEST(wave.find("$scope module node_1") != std::string::npos);
  BOOST_TEST(wave.find("\nb10101 ") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(outputs_are_whole_or_absent) {
  write_file("in.csv", "1\n");
  check_refused(on_pops("workload.input=in.csv --trace ./in.csv"), {"in.csv is an input"});
  check_refused(on_pops("workload.output=a --trace a"), {"two outputs"});
  check_refused(on_pops("--trace t.csv --vcd w.vcd workload.output=absent/out.csv"),
                {"cannot write absent/out.csv"});
  check_refused(on_pops("--trace /dev/full workload.output=out.csv"), {"cannot write /dev/full"});
  BOOST_TEST(lightloom(on_pops("fabric.slot_ns=200 workload.output=out.csv")).exit_status == 1);
  BOOST_TEST(read_file("in.csv") == "1\n");
  // Only the input and the two files that capture the program's output streams remain.
  BOOST_TEST(std::distance(std::filesystem::directory_iterator(scratch()), {}) == 3);
}

BOOST_AUTO_TEST_CASE(every_example_runs) {
  int examples = 0;
  for (const auto& entry : std::filesystem::directory_iterator(source_path("platforms/examples"))) {
    if (entry.path().extension() != ".toml") continue;
    const Outcome outcome = lightloom(std::vector<std::string>{"run", entry.path().string()});
    BOOST_TEST(outcome.exit_status == 0, entry.path() << outcome.out << outcome.err);
    ++examples;
  }
  BOOST_TEST(examples > 0);
}

BOOST_AUTO_TEST_SUITE_END()
