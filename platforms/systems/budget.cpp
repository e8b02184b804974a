#include "lightloom/platforms/systems/budget.hpp"

#include <algorithm>

#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/systems/budget_figures.hpp"
#include "lightloom/platforms/systems/budget_findings.hpp"
#include "lightloom/platforms/systems/run_plan.hpp"
#include "lightloom/platforms/systems/size_search.hpp"
#include "lightloom/platforms/systems/slot_keys.hpp"

namespace lightloom::systems {
namespace {

bool group_declares(const scenario::KeyGroup& group, const std::string& name) {
  return std::ranges::any_of(group.keys, [&](const scenario::Key& key) { return key.covers(name); });
}

/// Refuses a setting that no run of this fabric would use either, and returns the rest of the unused ones.
std::vector<std::string> settings_for_runs(const scenario::Scenario& scenario,
                                           const scenario::FabricKind& kind,
                                           const scenario::FabricDesign& fabric) {
  const bool is_slotted = dynamic_cast<const scenario::SlottedDesign*>(&fabric) != nullptr;
  std::vector<std::string> unused = scenario.unused();
  for (const std::string& name : unused) {
    const bool of_a_fabric = name.starts_with("fabric.") || name.starts_with("faults.");
    const bool of_this_one = group_declares(kind, name) || (is_slotted && group_declares(slot_keys(), name));
    if (name.starts_with("optics.") || (of_a_fabric && !of_this_one)) {
      scenario.reject({.name = name},
                      fmt::format("it is not used by {}, so it would have no effect", fabric.title()));
    }
  }
  return unused;
}

/// The least power at the weak corner that closes every path, if the strong corner then overloads none.
std::optional<double> least_closing_laser(const std::vector<optics::Path>& paths, optics::Transceiver ends) {
  const std::optional<optics::Dbm> least = least_laser(paths, ends);
  if (!least) return std::nullopt;
  const optics::Dbm power = rounded_up(*least);
  const optics::Decibels change = power - ends.laser.min;
  ends.laser = {power, ends.laser.typ + change, ends.laser.max + change};
  const bool closes =
      std::ranges::all_of(paths, [&](const optics::Path& path) { return link_budget(path, ends).closes(); });
  return closes ? std::optional(power.value) : std::nullopt;
}

scenario::Value::List effects_left_out(const std::vector<optics::Path>& paths,
                                       const optics::Transceiver& ends) {
  scenario::Value::List effects{"dispersion",
                                "jitter",
                                "reflections",
                                "polarisation",
                                "fibre nonlinearity",
                                "temperature drift",
                                "forward error correction"};
  if (std::ranges::any_of(paths, &optics::LossChain::is_amplified, &optics::Path::chain))
    effects.emplace_back("amplifier saturation");
  if (std::ranges::none_of(paths, [](const optics::Path& path) { return path.crosstalk > 0; }))
    effects.emplace_back("crosstalk");
  if (!ends.extinction_ratio) effects.emplace_back("finite extinction (optics.extinction_db)");
  if (!ends.intensity_noise_per_hz) effects.emplace_back("intensity noise (optics.rin_db_per_hz)");
  if (!ends.detector.overload) effects.emplace_back("overload (optics.overload_dbm)");
  return effects;
}

void add_paths(scenario::FabricDesign& fabric, scenario::Value largest, scenario::Result& result) {
  const optics::Transceiver& ends = fabric.components()->transceiver;
  const std::vector<optics::Path> paths = fabric.paths();
  const std::optional<double> least = least_closing_laser(paths, ends);
  result.fields.set("budget", worst_budget(fabric));
  for (const optics::Path& path : paths) result.fields.set("paths." + path.name, path_budget(path, ends));

  constexpr std::string_view status = "does-not-close";
  scenario::Value::List remedies;
  for (const auto& [problem, remedy] : path_failures(fabric)) {
    result.fail(status, problem);
    remedies.emplace_back(remedy);
  }
  if (!result.passed() && least) {
    remedies.emplace_back(fmt::format("set the laser's weak corner to {:.2f} dBm ({:.4g} mW)", *least,
                                      optics::Dbm{*least}.watts().value * 1e3));
  }
  if (!result.passed() && largest.number("nodes")) {
    remedies.emplace_back(
        fmt::format("build {}, of {} nodes", largest.text("fabric"), *largest.number("nodes")));
  }
  for (const std::string& broken : fabric.broken_paths()) result.fail(status, broken);
  warn_about_budget(fabric, result);
  result.fields.set("least_laser_dbm", least)
      .set("largest", std::move(largest))
      .set("remedies", std::move(remedies))
      .set("leaves_out", effects_left_out(paths, ends));
}

}  // namespace

scenario::Result budget_of(const scenario::Registry& registry, const scenario::Settings& settings) {
  scenario::Scenario scenario(settings);
  const auto fabric = design_fabric(registry, scenario);
  const scenario::FabricKind& kind = *std::ranges::find(
      registry.fabrics, scenario.resolved().text("fabric.kind"), &scenario::FabricKind::name);
  if (fabric->components() == nullptr) {
    scenario.reject({.name = "fabric.kind"},
                    "it has no optical paths, so it has no budget; `lightloom run` gives its energy");
  }
  const EnergyModel lasers = read_laser_energy(scenario, *fabric);
  const std::vector<Expectation> expectations = read_expectations(scenario, *fabric);
  std::vector<std::string> ignored = settings_for_runs(scenario, kind, *fabric);

  scenario::Result result;
  result.fields.set("schema", 1)
      .set("scenario", scenario.resolved())
      .set("status", "ok")
      .set("warnings", scenario::Value::List())
      .set("fabric", fabric->title())
      .set("nodes", fabric->nodes())
      .set("line_rate_gbps", fabric->line_rate_gbps());
  add_paths(*fabric,
            kind.size_keys.empty() ? scenario::Value()
                                   : largest_size(registry, kind, settings, scenario.resolved()),
            result);
  lasers.describe_lasers(result.fields);
  fabric->describe(result);
  for (const Expectation& expectation : expectations) {
    if (result.fields.find(expectation.field) != nullptr) {
      expectation.check(result);
    } else {
      ignored.push_back(expectation.key);
    }
  }
  result.fields.set("ignored", scenario::Value::List(ignored.begin(), ignored.end()));
  return result;
}

void add_remedy(const std::string& remedy, scenario::Result& result) {
  const scenario::Value* listed = result.fields.find("remedies");
  if (listed == nullptr) return result.remarks.push_back({"to mend", remedy});
  scenario::Value::List remedies = std::get<scenario::Value::List>(listed->content());
  remedies.insert(remedies.begin(), remedy);
  result.fields.set("remedies", std::move(remedies));
}

}  // namespace lightloom::systems
