#include <algorithm>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/testbench/support/confined.hpp"

BOOST_AUTO_TEST_SUITE(pod_study)

using namespace lightloom::testbench;
using lightloom::scenario::Value;

ConfinedOutcome compare_the_pod(std::vector<std::string> arguments) {
  for (const auto& entry : std::filesystem::directory_iterator(source_path("platforms/examples/pod")))
    arguments.push_back(entry.path());
  arguments.insert(arguments.begin(), {"compare", "--json"});
  return ConfinedRun(arguments, {.cpu_seconds = 120}).wait();
}

std::string tutorial_row(const Value& run) {
  const auto cell = [&run](const char* field, double scale, int decimals) {
    return run.number(field) ? fmt::format("{:.{}f}", *run.number(field) * scale, decimals) : "-";
  };
  return fmt::format("| `{}` | `{}` | {} | {} | {} | {} | {} | {} |", run.text("name"), run.text("algorithm"),
                     cell("time_ns", 1e-3, 0), cell("collective.busbw_gbps", 1, 0),
                     cell("energy.pj_per_bit", 1, 1),
                     run.find("budget.closes") ? cell("energy.laser_w", 1, 1) : "-",
                     cell("budget.margin_db", 1, 1), cell("yield.system", 100, 0));
}

BOOST_AUTO_TEST_CASE(at_scale_the_study_takes_under_a_minute_and_gives_the_tutorials_table) {
  const ConfinedOutcome study = compare_the_pod({});
  BOOST_TEST(study.exit_status == 0);
  BOOST_TEST(study.cpu_seconds < 60);
  BOOST_TEST(study.list("warnings").empty());
  BOOST_TEST(study.list("runs").size() == 7U);
  const std::string tutorial = read_file(source_path("docs/guides/tutorial-pod.md"));
  for (const Value& run : study.list("runs")) {
    BOOST_TEST(tutorial.find(tutorial_row(run)) != std::string::npos,
               "the tutorial lacks " << tutorial_row(run));
    BOOST_TEST(*run.number("nodes") == 64);
    BOOST_TEST(*run.number("collective.injection_gbps") == 800, boost::test_tools::tolerance(1e-9));
    // Each laser is the lowest whole dBm that closes its budget.
    const double margin = run.number("budget.margin_db").value_or(0);
    BOOST_TEST((margin >= 0 && margin < 1));
    BOOST_TEST(run.texts("warnings").empty());
  }
}

BOOST_AUTO_TEST_CASE(a_comparison_prints_the_bandwidths_and_warns_of_unequal_injection) {
  const std::string pod = source_path("platforms/examples/pod").string();
  const std::string command = fmt::format(
      "compare {0}/pops.toml {0}/sparse_torus.toml workload.bytes=4096 workload.algorithm=tree "
      "workload.placement=identity yield.samples=10 ",
      pod);
  const Outcome equal = lightloom::testbench::lightloom(command);
  for (const char* row :
       {"bus bandwidth, Gb/s", "energy, pJ/bit", "peak laser power, W", "margin, dB", "system yield"})
    BOOST_TEST(equal.says(row), row);
  BOOST_TEST(!equal.says("rates differ"));
  BOOST_TEST(lightloom::testbench::lightloom(command + "optics.lanes=4").says("injection rates differ"));
}

BOOST_AUTO_TEST_SUITE_END()
