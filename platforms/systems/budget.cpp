#include "lightloom/platforms/systems/budget.hpp"

#include <algorithm>

#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/systems/budget_figures.hpp"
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

/// Fails the result for what is wrong with one path, and says what would mend it.
void judge_path(const optics::Path& path, const optics::Transceiver& ends, scenario::Result& result,
                scenario::Value::List& remedies) {
  constexpr std::string_view status = "does-not-close";
  const optics::LinkBudget budget = link_budget(path, ends);
  if (!budget.margin()) {
    result.fail(
        status,
        fmt::format(
            "no power takes the {} path to a BER of {:g}: intensity noise or crosstalk closes its eye",
            path.name, ends.target_ber));
    remedies.emplace_back(
        "lower optics.rin_db_per_hz or optics.rate_gbps, raise optics.extinction_db, or cut the crosstalk");
  } else if (const double missing = -budget.margin()->value; missing > 0) {
    result.fail(status, fmt::format("the {} path is {:.2f} dB short", path.name, missing));
    remedies.emplace_back(
        fmt::format("take {:.2f} dB of loss out of the {} path, or add that much gain and more for its noise",
                    rounded_up({missing}).value, path.name));
  }
  if (budget.overloads) {
    const double excess = (budget.strongest - *ends.detector.overload).value;
    result.fail(status, fmt::format("the {} path overloads its receiver by {:.2f} dB at the strong corner",
                                    path.name, excess));
    remedies.emplace_back(fmt::format("add an attenuator: optics.losses.{}.attenuator={:.2f}", path.name,
                                      rounded_up({excess}).value));
  }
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
  const auto is_amplified = [](const optics::Path& path) {
    return std::ranges::count(path.chain.elements(), optics::ElementKind::gain, &optics::Element::kind) > 0;
  };
  if (std::ranges::any_of(paths, is_amplified)) {
    effects.insert(effects.end(), {"amplifier saturation", "the beating of amplifier noise with itself"});
  }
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
  scenario::Value::List remedies;
  for (const optics::Path& path : paths) {
    result.fields.set("paths." + path.name, path_budget(path, ends));
    judge_path(path, ends, result, remedies);
  }
  if (!result.passed() && least) {
    remedies.emplace_back(fmt::format("set the laser's weak corner to {:.2f} dBm ({:.4g} mW)", *least,
                                      optics::Dbm{*least}.watts().value * 1e3));
  }
  if (!result.passed() && largest.number("nodes")) {
    remedies.emplace_back(
        fmt::format("build {}, of {} nodes", largest.text("fabric"), *largest.number("nodes")));
  }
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
      .set("fabric", fabric->title())
      .set("nodes", fabric->nodes());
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
