#include "lightloom/platforms/explore/comparison.hpp"

#include <algorithm>
#include <set>

#include "lightloom/platforms/explore/comparison_warnings.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::explore {
namespace {

/// A file's stem, or its path as given where stems clash.
std::vector<std::string> column_names(const std::vector<std::filesystem::path>& files) {
  std::vector<std::string> names;
  for (const std::filesystem::path& file : files) {
    if (std::ranges::count(files, file) > 1) scenario::refuse("{} is given twice", file.string());
    const auto same_stem =
        std::ranges::count(files, file.stem(), [](const std::filesystem::path& each) { return each.stem(); });
    names.push_back((same_stem > 1 ? file : file.stem()).string());
  }
  return names;
}

scenario::Settings overridden(scenario::Settings settings, const scenario::Settings& overrides) {
  // A load override in one unit replaces the file's load in the other unit.
  for (const auto& [given, other] :
       {std::pair{"workload.load", "workload.load_gbps"}, {"workload.load_gbps", "workload.load"}}) {
    if (overrides.by_key.contains(given)) settings.by_key.erase(other);
  }
  for (const auto& [key, setting] : overrides.by_key) settings.by_key[key] = setting;
  return settings;
}

/// The file's keys that have no effect even without the overrides. If the file is invalid on its own, that is
/// all of them.
std::vector<std::string> unused_alone(const scenario::Registry& registry, const scenario::Settings& file) {
  try {
    scenario::Scenario alone(file);
    systems::read_run(registry, alone);
    return alone.unused();
  } catch (const BadInput&) {
    return scenario::Scenario(file).unused();
  }
}

class ComparisonPlanner {
 public:
  ComparisonPlanner(const scenario::Registry& registry, scenario::Settings overrides)
      : registry_(registry), overrides_(std::move(overrides)) {
    overrides_.use_declared_spellings(registry.all_keys());
    scenario::Scenario(overrides_).refuse_unknown(registry.all_keys());
  }

  void add(const std::string& name, const std::filesystem::path& path) {
    scenario::Settings file;
    file.load(path);
    file.use_declared_spellings(registry_.all_keys());
    try {
      add(name, file);
    } catch (const BadInput& error) {
      if (std::string_view(error.what()).starts_with(path.string() + ":")) throw;
      scenario::refuse("{}: {}", path.string(), error.what());
    }
  }

  Comparison finish() {
    for (const auto& [key, setting] : overrides_.by_key) {
      if (!used_overrides_.contains(key))
        scenario::refuse("{} is not used by any of these scenarios, so it would have no effect", key);
    }
    comparison_.warnings = condition_warnings(comparison_);
    if (!disabled_keys_.empty()) {
      comparison_.warnings.push_back(
          "with the overrides, these keys in the files have no effect: " +
          scenario::joined(std::vector(disabled_keys_.begin(), disabled_keys_.end())));
    }
    return std::move(comparison_);
  }

 private:
  void add(const std::string& name, const scenario::Settings& file) {
    scenario::Scenario scenario(overridden(file, overrides_));
    comparison_.plans.push_back(systems::read_run(registry_, scenario));
    comparison_.names.push_back(name);
    std::vector<std::string> unused = scenario.unused();
    for (const auto& [key, setting] : overrides_.by_key) {
      if (std::ranges::count(unused, key) == 0) used_overrides_.insert(key);
    }
    std::erase_if(unused, [&file](const std::string& key) { return !file.by_key.contains(key); });
    if (!unused.empty()) check_unused(unused, file);
  }

  /// An override such as workload.kind can disable keys that were valid in their file. Any other unused key
  /// is an error.
  void check_unused(const std::vector<std::string>& keys, const scenario::Settings& file) {
    const std::vector<std::string> mistakes = unused_alone(registry_, file);
    const auto mistake = std::ranges::find_first_of(keys, mistakes);
    if (mistake != keys.end()) {
      const systems::RunPlan& plan = comparison_.plans.back();
      scenario::refuse("{}: {} is not used by {} ({}) on {}, so it would have no effect",
                       file.by_key.at(*mistake).place, *mistake, plan.resolved.text("workload.kind"),
                       plan.workload->algorithm(), plan.fabric->title());
    }
    disabled_keys_.insert(keys.begin(), keys.end());
  }

  const scenario::Registry& registry_;
  scenario::Settings overrides_;
  Comparison comparison_;
  std::set<std::string> used_overrides_;
  std::set<std::string> disabled_keys_;
};

}  // namespace

Comparison plan_comparison(const scenario::Registry& registry, std::span<const std::string> arguments) {
  std::vector<std::filesystem::path> files;
  scenario::Settings overrides;
  for (const std::string& argument : arguments) {
    if (scenario::is_assignment(argument)) {
      overrides.assign(argument);
    } else {
      files.emplace_back(argument);
    }
  }
  if (files.empty()) scenario::refuse("compare needs a TOML file for each scenario");

  const std::vector<std::string> names = column_names(files);
  ComparisonPlanner planner(registry, std::move(overrides));
  for (std::size_t index = 0; index < files.size(); ++index) planner.add(names[index], files[index]);
  return planner.finish();
}

scenario::Value fields_of(const Comparison& comparison, std::span<const scenario::Result> results) {
  using scenario::Value;
  Value::List runs;
  for (const scenario::Result& result : results) {
    Value run = Value().set("name", comparison.names.at(runs.size()));
    run.merge_changes({}, to_value(result));
    run.set("failures", Value::List(result.failures.begin(), result.failures.end()));
    runs.push_back(std::move(run));
  }
  return Value()
      .set("schema", 1)
      .set("runs", std::move(runs))
      .set("warnings", Value::List(comparison.warnings.begin(), comparison.warnings.end()));
}

}  // namespace lightloom::explore
