#include <cmath>

#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/support/program.hpp"

BOOST_AUTO_TEST_SUITE(budget)

using namespace lightloom::testbench;
using boost::test_tools::tolerance;

const std::string paper = "fabric.kind=scopin fabric.cluster_size=8 fabric.rows=16 fabric.cols=16 ";
const std::string pops = "fabric.kind=pops fabric.d=16 fabric.g=2 ";

Outcome budget_of(const std::string& settings) {
  return lightloom::testbench::lightloom("budget " + settings + " --json");
}

BOOST_AUTO_TEST_CASE(published_accounting_gives_the_papers_figures) {
  const Outcome published = budget_of(paper + "optics.accounting=published");
  BOOST_TEST(published.exit_status == 0);
  BOOST_TEST(std::abs(published.number("paths.local.loss_db") - 13.5) < 0.05);
  BOOST_TEST(std::abs(published.number("paths.local.received_dbm") - 6.5) < 0.05);
  BOOST_TEST(published.number("paths.remote.loss_db") == 38.5);
  BOOST_TEST(published.number("paths.remote.received_dbm") == -18.5);
  BOOST_TEST(published.text("budget.path") == "remote");
  BOOST_TEST(published.flag("budget.closes"));
  // The margin of 6.4 dB allows three more routing nodes on the longest path, and 19 x 19 adds two.
  BOOST_TEST(published.number("largest.value") == 19);
}

BOOST_AUTO_TEST_CASE(physical_accounting_does_not_close_and_each_remedy_fixes_it) {
  const Outcome physical = budget_of(paper);
  BOOST_TEST(physical.exit_status == 1);
  BOOST_TEST(physical.text("status") == "does-not-close");
  BOOST_TEST(physical.flag("paths.local.closes"));
  BOOST_TEST(physical.number("paths.remote.loss_db") == 38.5 + 20 * std::log10(8), tolerance(1e-3));
  const Outcome text = lightloom::testbench::lightloom("budget " + paper);
  for (const char* words :
       {"the remote path is 11.60 dB short", "fabric.gain_db=0.75", "31.60 dBm", "11x11", "dispersion"}) {
    BOOST_TEST(text.says(words), words);
  }
  BOOST_TEST(budget_of(paper + "fabric.gain_db=0.75").exit_status == 0);
  BOOST_TEST(budget_of(paper + "fabric.gain_db=0.7").exit_status == 1);
  BOOST_TEST(budget_of(paper + "optics.laser_dbm=31.60").exit_status == 0);
  BOOST_TEST(budget_of(paper + "optics.laser_dbm=31.58").exit_status == 1);
  BOOST_TEST(budget_of(paper + "fabric.rows=11 fabric.cols=11").exit_status == 0);
  BOOST_TEST(budget_of(paper + "fabric.rows=12 fabric.cols=12").exit_status == 1);
}

BOOST_AUTO_TEST_CASE(every_optical_fabric_has_a_budget_that_its_run_shares) {
  for (const std::string fabric :
       {"fabric.kind=pops fabric.d=4 fabric.g=4", "fabric.kind=sparse-torus fabric.side=3 fabric.dims=3",
        "fabric.kind=scopin fabric.cluster_size=4 fabric.rows=2 fabric.cols=2",
        "fabric.kind=highway fabric.nodes=8"}) {
    BOOST_TEST_CONTEXT(fabric) {
      const std::string minimum_power = fabric + " optics.laser_dbm=auto optics.losses.connector=2";
      const Outcome sheet = budget_of(minimum_power);
      BOOST_TEST(sheet.exit_status == 0);
      BOOST_TEST(sheet.number("budget.margin_db") < 0.0101);
      BOOST_TEST(sheet.number("scenario.optics.laser_dbm") == sheet.number("least_laser_dbm"));
      BOOST_TEST(sheet.number("budget.loss_db") == budget_of(fabric).number("budget.loss_db") + 2,
                 tolerance(1e-9));
      BOOST_TEST(run_verified(minimum_power).number("budget.margin_db") == sheet.number("budget.margin_db"));

      double itemised = 0;
      for (const auto& item : sheet.list("budget.losses")) itemised += *item.number("db");
      BOOST_TEST(itemised == sheet.number("budget.loss_db"), tolerance(1e-9));

      // User-defined losses apply to the simulation as well as to the budget.
      BOOST_TEST(run(fabric + " optics.losses.crack=60").exit_status == 1);
      BOOST_TEST(budget_of(fabric).number("largest.nodes") > sheet.number("nodes"));
    }
  }
}

BOOST_AUTO_TEST_CASE(the_largest_size_closes_and_the_next_does_not) {
  // 0 dBm minus 4.5 dB of fixed losses is 20.47 dB above the -24.97 dBm sensitivity: a 111-way split.
  const std::string low_power = pops + "optics.laser_dbm=0 ";
  BOOST_TEST(budget_of(low_power).number("largest.value") == 111);
  BOOST_TEST(budget_of(low_power + "fabric.d=1000").number("largest.nodes") == 222);
  BOOST_TEST(budget_of(low_power + "fabric.d=111").exit_status == 0);
  BOOST_TEST(budget_of(low_power + "fabric.d=112").exit_status == 1);
  BOOST_TEST(!budget_of(pops + "optics.laser_dbm=-30").json.number("largest.value"));
}

BOOST_AUTO_TEST_CASE(sensitivity_uses_the_minimum_power_and_overload_the_maximum) {
  const std::string spread = pops + "optics.laser_dbm={-1,0,2} optics.insertion_db={0.5,1,3} ";
  const double star_db = 10 * std::log10(16);
  const Outcome fits = budget_of(spread + "optics.overload_dbm=-11");
  BOOST_TEST(fits.exit_status == 0);
  BOOST_TEST(fits.number("budget.received_dbm") == -1 - 3 - star_db - 0.5 - 3, tolerance(1e-4));
  BOOST_TEST(fits.number("budget.strongest_dbm") == 2 - 0.5 - star_db - 0.5, tolerance(1e-4));

  const Outcome too_bright = budget_of(spread + "optics.overload_dbm=-12");
  BOOST_TEST(too_bright.exit_status == 1);
  BOOST_TEST(too_bright.says("overloads its receiver by 0.96 dB"));
  BOOST_TEST(too_bright.says("optics.losses.coupler.attenuator=0.96"));
  BOOST_TEST(
      budget_of(spread + "optics.overload_dbm=-12 optics.losses.coupler.attenuator=0.96").exit_status == 0);
  BOOST_TEST(run(spread + "optics.overload_dbm=-20").text("status") == "corruption");
}

BOOST_AUTO_TEST_CASE(surplus_gain_overloads_the_longest_path_and_leaves_the_shortest_weakest) {
  const Outcome hot = budget_of(paper + "optics.laser_dbm=0 fabric.gain_db=4 optics.overload_dbm=0");
  BOOST_TEST(hot.number("paths.remote.loss_db") == 6.5 + 20 * std::log10(8) - 2, tolerance(1e-3));
  BOOST_TEST(hot.number("paths.remote.strongest_dbm") == 16 * 2 - 3.5 - 20 * std::log10(8), tolerance(1e-3));
  BOOST_TEST(hot.flag("paths.remote.overloads"));
  // A path of ten fibres delivers -1.6 dBm, and a path of twelve delivers 2.4 dBm.
  BOOST_TEST(hot.number("largest.value") == 11);
}

BOOST_AUTO_TEST_CASE(users_elements_go_into_the_paths_that_they_name) {
  const Outcome plain = budget_of(paper);
  const Outcome added = budget_of(paper +
                                  "optics.losses.connector=0.5 optics.losses.remote.mux={1,2,3} "
                                  "optics.gains.remote.preamplifier=20 optics.penalties.local.chirp=1");
  BOOST_TEST(added.number("paths.local.loss_db") - plain.number("paths.local.loss_db") == 1.5,
             tolerance(1e-9));
  BOOST_TEST(plain.number("paths.local.detector_dbm") - added.number("paths.local.detector_dbm") == 0.5,
             tolerance(1e-9));
  BOOST_TEST(added.number("paths.remote.loss_db") - plain.number("paths.remote.loss_db") == 3.5 - 20,
             tolerance(1e-9));
  BOOST_TEST(added.number("paths.remote.sensitivity_dbm") > plain.number("paths.remote.sensitivity_dbm"));
  BOOST_TEST(added.says("\"preamplifier\""));
  check_refused("budget " + paper + "optics.losses.far.mux=1", {"no path called far", "local, remote"});
}

BOOST_AUTO_TEST_CASE(a_noise_floor_is_reported_and_no_laser_power_is_suggested) {
  const Outcome noisy = budget_of(pops + "optics.rin_db_per_hz=-100 optics.laser_dbm=auto");
  BOOST_TEST(noisy.exit_status == 1);
  BOOST_TEST(noisy.says("no laser power gives the coupler path"));
  BOOST_TEST(!noisy.json.number("least_laser_dbm"));
}

BOOST_AUTO_TEST_CASE(a_runs_scenario_is_accepted_and_its_optical_bounds_are_checked) {
  write_file("whole.toml",
             "[fabric]\nkind='pops'\nd=4\ng=4\naccess='tdma'\n[workload]\nkind='traffic'\n[expect]\nmax_pj_"
             "per_bit=0\nmin_margin_db=3\n");
  const Outcome whole = budget_of("whole.toml");
  BOOST_TEST(whole.exit_status == 0);
  BOOST_TEST(whole.list("ignored").size() == 3U);
  BOOST_TEST(budget_of("whole.toml expect.min_margin_db=50").text("status") == "expectation-failed");
  BOOST_TEST(budget_of("whole.toml expect.max_laser_w=6").text("status") == "expectation-failed");
  check_refused("budget whole.toml fabric.rows=3", {"fabric.rows", "no effect"});
  check_refused("budget whole.toml optics.channels=3", {"optics.channels", "no effect"});
  check_refused("budget whole.toml workload.knid=sum", {"did you mean workload.kind"});
  check_refused("budget fabric.kind=packet fabric.topology=mesh:2x2", {"no optical paths"});
}

BOOST_AUTO_TEST_SUITE_END()
