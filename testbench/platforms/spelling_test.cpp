#include "lightloom/platforms/scenario/spelling.hpp"

#include <array>

#include <boost/test/unit_test.hpp>

#include "lightloom/platforms/scenario/scenario.hpp"
#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(spelling)

namespace bench = lightloom::testbench;
namespace scenario = lightloom::scenario;

const std::string small_pops = "fabric.kind=pops fabric.d=2 fabric.g=2 ";
const std::string pops_file = "[fabric]\nkind = 'pops'\nd = 2\ng = 2\n";

BOOST_AUTO_TEST_CASE(words_match_across_spellings_but_mistakes_do_not) {
  for (const auto& [british, american] : {std::pair{"grid-neighbour", "grid-neighbor"},
                                          {"faults.fibres", "faults.fibers"},
                                          {"centred", "centered"},
                                          {"centre_nm", "center_nm"},
                                          {"colour", "color"},
                                          {"licence", "license"},
                                          {"latency_ns.serialisation", "latency_ns.serialization"},
                                          {"utilisation.peak", "utilization.peak"},
                                          {"equaliser_db", "equalizer_db"},
                                          {"randomised", "randomized"},
                                          {"analyse", "analyze"},
                                          {"ageing_db", "aging_db"},
                                          {"fibre.polarisation", "fibre.polarization"}}) {
    BOOST_TEST(scenario::same_apart_from_spelling(british, american), british);
  }
  for (const auto& [word, mistake] : {std::pair{"noise_figure_db", "noize_figure_db"},
                                      {"pairwise", "pairwize"},
                                      {"source", "sorce"},
                                      {"wire", "wier"},
                                      {"collision", "colision"}}) {
    BOOST_TEST(!scenario::same_apart_from_spelling(word, mistake), word);
  }
}

BOOST_AUTO_TEST_CASE(any_declared_key_or_word_takes_the_other_spelling) {
  constexpr std::array keys{scenario::Key::choice("own.color", "", "gray centre", ""),
                            scenario::Key::number("own.gain", "", 0, 1, "", "equalised"),
                            scenario::Key::number("own.fibres.*", "", 0, 9, "")};
  const std::vector<std::string> arguments{"own.colour=Grey", "own.gain=equalized", "own.fibers.fiber=3"};
  scenario::Scenario given(scenario::Settings::from_arguments(arguments));
  given.use_declared_spellings(keys);
  BOOST_TEST(given.choice(keys[0]) == "gray");
  BOOST_TEST(given.is_unset(keys[1]));
  BOOST_TEST(given.resolved().text("own.gain") == "equalised");
  BOOST_TEST(given.given_under(keys[2]) == std::vector<std::string>{"own.fibres.fiber"});
}

BOOST_AUTO_TEST_CASE(american_arguments_give_the_same_bytes) {
  for (const auto& [british, american] : {
           std::pair{"workload.kind=traffic workload.pattern=neighbour",
                     "workload.kind=traffic workload.pattern=Neighbor"},
           {"workload.kind=traffic workload.messages=3 workload.pattern=uniform,neighbour",
            "workload.kind=traffic workload.messages=3 workload.pattern=uniform,neighbor"},
           {"workload.kind=permute workload.permutation=neighbour",
            "workload.kind=permute workload.permutation=neighbor"},
           {"fabric.fibre_m=70 optics.fibre_index=2", "fabric.fiber_m=70 optics.Fiber_index=2"},
       }) {
    BOOST_TEST(bench::run_verified(small_pops + american).out ==
               bench::run_verified(small_pops + british).out);
  }
  BOOST_TEST(
      bench::lightloom("budget --json fabric.fiber_m=70 " + small_pops).number("scenario.fabric.fibre_m") ==
      70);
}

BOOST_AUTO_TEST_CASE(an_argument_overrides_a_file_in_either_spelling) {
  bench::write_file("us.toml", pops_file + "fiber_m = 5\n");
  bench::write_file("uk.toml", pops_file + "fibre_m = 6\n");
  BOOST_TEST(bench::run("us.toml").number("scenario.fabric.fibre_m") == 5);
  BOOST_TEST(bench::run("us.toml fabric.fibre_m=7").number("scenario.fabric.fibre_m") == 7);
  BOOST_TEST(bench::run("uk.toml fabric.fiber_m=8").number("scenario.fabric.fibre_m") == 8);

  const bench::Outcome compared = bench::lightloom("compare us.toml uk.toml fabric.fiber_m=9 --json");
  BOOST_REQUIRE(compared.list("runs").size() == 2U);
  for (const scenario::Value& column : compared.list("runs"))
    BOOST_TEST(column.number("scenario.fabric.fibre_m").value() == 9);
  bench::check_refused("compare us.toml uk.toml faults.fibers=0-1", {"faults.fibres is not used by any"});
}

BOOST_AUTO_TEST_CASE(both_spellings_of_one_key_are_refused) {
  bench::write_file("both.toml", pops_file + "fiber_m = 5\nfibre_m = 6\n");
  for (const std::string command : {"run", "budget", "compare", "sweep --vary seed=1,2 --out a"}) {
    bench::check_refused(command + " both.toml",
                         {"fabric.fiber_m (both.toml:5) and fabric.fibre_m (both.toml:6)", "two spellings"});
  }
  bench::check_refused("run fabric.fiber_m=5 fabric.fibre_m=6 " + small_pops, {"two spellings"});
}

BOOST_AUTO_TEST_CASE(names_that_the_user_chose_keep_their_spelling) {
  const bench::Outcome outcome = bench::run(small_pops + "optics.losses.fiber=1 optics.losses.fibre=2");
  BOOST_TEST(outcome.number("scenario.optics.losses.fiber") == 1);
  BOOST_TEST(outcome.number("scenario.optics.losses.fibre") == 2);
}

BOOST_AUTO_TEST_CASE(a_sweep_takes_american_names_and_reports_the_declared_ones) {
  bench::write_file("us.toml", pops_file + "fiber_m = 5\n[workload]\nkind = 'traffic'\n");
  const bench::Outcome british = bench::lightloom(
      "sweep us.toml --vary fabric.fibre_m=1,2 --with workload.pattern=uniform,neighbour --out uk "
      "--pareto utilisation.peak --show latency_ns.serialisation");
  const bench::Outcome american = bench::lightloom(
      "sweep us.toml --vary fabric.fiber_m=1,2 --with workload.pattern=uniform,neighbor --out us "
      "--pareto utilization.peak --show latency_ns.serialization");
  BOOST_TEST(british.exit_status == 0, british.err);
  BOOST_TEST(american.exit_status == 0, american.err);
  BOOST_TEST(american.says("latency_ns.serialisation"));
  BOOST_TEST(bench::read_file("us/results.csv").find("\n2,neighbour,ok,") != std::string::npos);
  BOOST_TEST(bench::read_file("us/results.csv") == bench::read_file("uk/results.csv"));

  const std::string sweep = "sweep " + small_pops + "--out a --vary fabric.fibre_m=1,2 ";
  bench::check_refused(sweep + "--vary fabric.fiber_m=3,4", {"fabric.fibre_m is varied twice"});
  bench::check_refused(sweep + "fabric.fiber_m=3", {"fabric.fibre_m is both set and varied"});
}

BOOST_AUTO_TEST_SUITE_END()
