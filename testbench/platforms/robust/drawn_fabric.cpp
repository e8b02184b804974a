#include "lightloom/testbench/platforms/robust/drawn_fabric.hpp"

#include <iostream>

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/systems/run_plan.hpp"
#include "lightloom/testbench/platforms/robust/scenario_draws.hpp"

namespace lightloom::testbench {
namespace {

std::optional<DrawnFabric> draw_fabric(const scenario::Registry& registry, std::uint64_t seed) {
  Assignments settings;
  for (const std::string& argument : draw_scenario(registry, seed)) {
    const std::string key = argument.substr(0, argument.find('='));
    const bool is_hardware =
        key.starts_with("fabric.") || key.starts_with("optics.") || key.starts_with("messages.");
    if (key == "seed" || (is_hardware && key.find("reconfigure") == std::string::npos))
      settings[key] = argument.substr(key.size() + 1);
  }
  try {
    scenario::Scenario scenario(
        scenario::Settings::from_arguments(as_arguments(with(settings, {{"workload.kind", "traffic"}}))));
    const systems::RunPlan plan = systems::read_run(registry, scenario);
    for (const std::string& key : scenario.unused()) settings.erase(key);
    return DrawnFabric{settings,
                       settings.at("fabric.kind"),
                       plan.fabric->nodes(),
                       plan.fabric->line_rate_gbps(),
                       plan.fabric->components() != nullptr,
                       ValueDraws(~seed)};
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

}  // namespace

Assignments with(Assignments settings, const Assignments& changes) {
  for (const auto& [key, value] : changes) settings[key] = value;
  std::erase_if(settings, [](const auto& setting) { return setting.second == "-"; });
  return settings;
}

std::vector<std::string> as_arguments(const Assignments& settings) {
  std::vector<std::string> arguments;
  for (const auto& [key, value] : settings) arguments.push_back(fmt::format("{}={}", key, value));
  return arguments;
}

void for_drawn_fabrics(std::uint64_t default_count, std::uint64_t sanitizer_count,
                       const std::function<bool(DrawnFabric&)>& check) {
  const DrawRange draws = draw_range(default_count, sanitizer_count);
  const scenario::Registry registry = registry_for_planning();
  std::uint64_t checked = 0;
  for (std::uint64_t seed = draws.first; seed < draws.first + draws.count; ++seed) {
    std::optional<DrawnFabric> fabric = draw_fabric(registry, seed);
    BOOST_TEST_INFO_SCOPE("draw " << seed);
    if (fabric && check(*fabric)) ++checked;
  }
  std::cout << "checked " << checked << " of " << draws.count << " draws\n";
  if (draws.is_representative) BOOST_TEST(checked > draws.count / 2);
}

std::optional<ConfinedOutcome> run_drawn(const Assignments& settings) {
  std::vector<std::string> arguments = as_arguments(settings);
  arguments.insert(arguments.begin(), {"run", "--json"});
  ConfinedOutcome outcome = ConfinedRun(arguments).wait();
  BOOST_TEST(outcome.exited_normally(), scenario::joined(arguments, " ")
                                            << " exits " << outcome.exit_status << ": " << outcome.err);
  if (!outcome.exited_normally() || outcome.exit_status == 2) return std::nullopt;
  return outcome;
}

}  // namespace lightloom::testbench
