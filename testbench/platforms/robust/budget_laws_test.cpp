#include <cmath>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/systems/budget_figures.hpp"
#include "lightloom/platforms/systems/built_in.hpp"
#include "lightloom/platforms/systems/run_plan.hpp"
#include "lightloom/testbench/platforms/robust/drawn_fabric.hpp"

BOOST_AUTO_TEST_SUITE(drawn_budgets)

using namespace lightloom;
using namespace lightloom::testbench;

scenario::PathBudget budget_of(const Assignments& settings) {
  static const scenario::Registry registry = systems::built_in_registry();
  scenario::Scenario scenario(scenario::Settings::from_arguments(as_arguments(settings)));
  return systems::budget_of_fabric(*systems::design_fabric(registry, scenario));
}

/// Returns the margins with a key at a random value and `more_db` higher. An error floor leaves no margin.
std::array<std::optional<double>, 2> margins_with(DrawnFabric& fabric, const std::string& key,
                                                  double more_db) {
  const double first_db = fabric.draw.between(0, 10);
  const auto margin_at = [&](double db) {
    return budget_of(with(fabric.settings, {{key, fmt::format("{}", db)}})).margin_db;
  };
  return {margin_at(first_db), margin_at(first_db + more_db)};
}

bool check_margins(DrawnFabric& fabric) {
  if (!fabric.is_optical) return false;
  // The laser power is fixed, because an automatic power would compensate for each loss.
  fabric.settings["optics.laser_dbm"] = fmt::format("{}", budget_of(fabric.settings).laser_dbm);
  if (fabric.draw.chance(0.5))
    fabric.settings["optics.gains.preamplifier"] = fmt::format("{}", fabric.draw.between(0, 40));
  BOOST_TEST_INFO_SCOPE(scenario::joined(as_arguments(fabric.settings), " "));
  const double more_db = fabric.draw.between(0, 15);
  for (const char* key : {"optics.penalty_db", "optics.reserve_db", "optics.penalties.probe"}) {
    const auto [before, after] = margins_with(fabric, key, more_db);
    BOOST_TEST(before.has_value() == after.has_value(), key);
    if (before && after)
      BOOST_TEST(std::abs(*before - *after - more_db) < 1e-6, key << " moves it by " << *before - *after);
  }
  for (const char* key : {"optics.insertion_db", "optics.detector_db", "optics.losses.probe"}) {
    const auto [before, after] = margins_with(fabric, key, more_db);
    BOOST_TEST((!after || before > *after - 1e-6), key << " raises the margin to " << after.value_or(0));
  }
  return true;
}

BOOST_AUTO_TEST_CASE(a_penalty_lowers_the_margin_by_its_value_and_no_loss_improves_it) {
  for_drawn_fabrics(400, 60, check_margins);
}

BOOST_AUTO_TEST_SUITE_END()
