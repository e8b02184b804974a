#include "lightloom/platforms/systems/budget.hpp"

#include <algorithm>

#include "lightloom/platforms/systems/budget_figures.hpp"
#include "lightloom/platforms/systems/budget_findings.hpp"
#include "lightloom/platforms/systems/built_in.hpp"
#include "lightloom/platforms/systems/figures.hpp"
#include "lightloom/platforms/systems/run_plan.hpp"
#include "lightloom/platforms/systems/size_search.hpp"
#include "lightloom/platforms/systems/slot_keys.hpp"
#include "lightloom/platforms/systems/yield_figures.hpp"

namespace lightloom::systems {
namespace {

bool group_declares(const scenario::KeyGroup& group, const std::string& name) {
  return std::ranges::any_of(group.keys, [&](const scenario::Key& key) { return key.covers(name); });
}

/// Returns the unused settings that a run might use. Rejects those that no run on this fabric would use.
std::vector<std::string> settings_for_runs(const scenario::Scenario& scenario,
                                           const scenario::FabricKind& kind,
                                           const scenario::FabricDesign& fabric) {
  std::vector<std::string> unused = scenario.unused();
  for (const std::string& name : unused) {
    const bool is_fabric_key = name.starts_with("fabric.") || name.starts_with("faults.");
    const bool is_declared = group_declares(kind, name) || group_declares(fault_keys(), name) ||
                             (fabric.is_slotted() && group_declares(slot_keys(), name));
    if (name.starts_with("optics.") || (is_fabric_key && !is_declared)) {
      scenario.reject({.name = name}, "it " + scenario.why_unused(name, fabric.title()));
    }
  }
  return unused;
}

/// The minimum worst-case laser power that closes every path, provided that the best case then overloads no
/// receiver.
std::optional<double> min_closing_laser_dbm(const std::vector<optics::Path>& paths,
                                            optics::Transceiver ends) {
  const std::optional<optics::Dbm> minimum = min_laser_power(paths, ends);
  if (!minimum) return std::nullopt;
  const optics::Dbm power = rounded_up(*minimum);
  const optics::Decibels change = power - ends.laser.min;
  ends.laser = {power, ends.laser.typ + change, ends.laser.max + change};
  const bool closes =
      std::ranges::all_of(paths, [&](const optics::Path& path) { return link_budget(path, ends).closes(); });
  return closes ? std::optional(power.value) : std::nullopt;
}

std::vector<std::string> effects_left_out(const std::vector<optics::Path>& paths,
                                          const optics::Components& components) {
  const optics::Transceiver& ends = components.transceiver;
  std::vector<std::string> effects{"dispersion", "jitter", "reflections", "polarisation",
                                   "fibre nonlinearity"};
  if (!components.environment.ambient_c) effects.emplace_back("temperature drift (optics.ambient_c)");
  if (components.environment.life_years == 0) effects.emplace_back("ageing (optics.life_years)");
  effects.emplace_back(ends.fec ? "error bursts" : "forward error correction (optics.fec)");
  if (std::ranges::any_of(paths, &optics::LossChain::is_amplified, &optics::Path::chain))
    effects.emplace_back("amplifier saturation");
  if (std::ranges::none_of(paths, [](const optics::Path& path) { return path.crosstalk > 0; }))
    effects.emplace_back("crosstalk");
  if (!ends.extinction_ratio) effects.emplace_back("finite extinction (optics.extinction_db)");
  if (!ends.intensity_noise_per_hz) effects.emplace_back("intensity noise (optics.rin_db_per_hz)");
  if (!ends.detector.overload) effects.emplace_back("overload (optics.overload_dbm)");
  return effects;
}

/// If the user has set a minimum yield, that judges the paths, and a worst case that fails is only a warning.
void add_analysis(const scenario::FabricDesign& fabric, bool is_judged_by_yield, scenario::Result& result) {
  const optics::Transceiver& ends = fabric.components()->transceiver;
  const std::vector<optics::Path> paths = fabric.paths();
  scenario::BudgetAnalysis& analysis = result.analysis;
  result.budget = budget_of_fabric(fabric);
  for (const optics::Path& path : paths) analysis.paths.emplace_back(path.name, budget_of_path(path, ends));
  analysis.least_laser_dbm = min_closing_laser_dbm(paths, ends);
  analysis.leaves_out = effects_left_out(paths, *fabric.components());
  analysis.by_temperature = margin_by_temperature(fabric);
  result.rings = ring_figures(*fabric.components());

  constexpr std::string_view status = "does-not-close";
  const std::vector<PathFailure> failures = path_failures(fabric);
  for (const auto& [problem, remedy] : failures) {
    if (is_judged_by_yield) {
      result.warn("with every tolerance at its worst, " + problem);
    } else {
      result.fail(status, problem);
    }
    analysis.remedies.push_back(remedy);
  }
  if (const std::optional<double> dbm = analysis.least_laser_dbm; dbm && !failures.empty()) {
    analysis.remedies.push_back(fmt::format("set the laser's worst-case power to {:.2f} dBm ({:.4g} mW)",
                                            *dbm, optics::Dbm{*dbm}.watts().value * 1e3));
  }
  if (const auto& largest = analysis.largest; largest && largest->nodes && !failures.empty())
    analysis.remedies.push_back(fmt::format("build {}, of {} nodes", *largest->fabric, *largest->nodes));
  for (const std::string& broken : fabric.broken_paths()) result.fail(status, broken);
  warn_about_budget(fabric, result);
}

}  // namespace

scenario::Result budget_of(const scenario::Registry& registry, const scenario::Settings& settings) {
  return budget_with_design(registry, settings).result;
}

DesignBudget budget_with_design(const scenario::Registry& registry, const scenario::Settings& settings) {
  scenario::Scenario scenario(settings);
  auto fabric = design_fabric(registry, scenario);
  const scenario::FabricKind& kind = *std::ranges::find(
      registry.fabrics, scenario.resolved().text("fabric.kind"), &scenario::FabricKind::name);
  if (fabric->components() == nullptr) {
    const bool can_be_optical = group_declares(kind, "fabric.links");
    scenario.reject(
        {.name = "fabric.kind"},
        fmt::format("it has no optical paths, so it has no budget; {}`lightloom run` gives its energy",
                    can_be_optical ? "fabric.links=optical gives it some, and " : ""));
  }
  const EnergyModel lasers = read_laser_energy(scenario, *fabric);
  const std::vector<Expectation> expectations = read_expectations(scenario, *fabric);
  const std::optional<optics::YieldRequest> yield = read_yield_request(scenario, *fabric);

  scenario::Result result = start_result(scenario::Result::Kind::budget, scenario.resolved(), *fabric);
  result.analysis.ignored = settings_for_runs(scenario, kind, *fabric);
  if (!kind.size_keys.empty())
    result.analysis.largest = find_largest_size(registry, kind, settings, scenario.resolved());
  add_analysis(*fabric, std::ranges::count(expectations, "yield.system", &Expectation::field) > 0, result);
  if (yield) add_yield(*fabric, *yield, result);
  result.lasers = lasers.laser_figures();
  result.synchronise_fields();
  fabric->describe(result);
  result.synchronise_fields();

  const scenario::Value fields = to_value(result);
  for (const Expectation& expectation : expectations) {
    if (fields.find(expectation.field) != nullptr) {
      expectation.check(result);
    } else {
      result.analysis.ignored.push_back(expectation.key);
    }
  }
  result.synchronise_fields();
  return {std::move(result), std::move(fabric), scenario.inputs()};
}

std::shared_ptr<const optics::Components> optical_parts(const std::vector<std::string>& arguments) {
  const DesignBudget budget =
      budget_with_design(built_in_registry(), scenario::Settings::from_arguments(arguments));
  return std::make_shared<optics::Components>(*budget.fabric->components());
}

void add_remedy(const std::string& remedy, scenario::Result& result) {
  if (result.kind != scenario::Result::Kind::budget) return result.remarks.push_back({"to fix", remedy});
  result.analysis.remedies.insert(result.analysis.remedies.begin(), remedy);
}

}  // namespace lightloom::systems
