#include "lightloom/testbench/platforms/robust/scenario_draws.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>

#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/systems/built_in.hpp"
#include "lightloom/platforms/systems/run_plan.hpp"
#include "lightloom/testbench/platforms/robust/file_draws.hpp"

namespace lightloom::testbench {
namespace {

using DrawnValues = std::map<std::string, std::string>;

std::vector<std::string> arguments_of(const DrawnValues& values) {
  std::vector<std::string> arguments;
  for (const auto& [name, value] : values) arguments.push_back(fmt::format("{}={}", name, value));
  return arguments;
}

class ScenarioDraw {
 public:
  ScenarioDraw(const scenario::Registry& registry, std::uint64_t seed)
      : registry_(registry),
        draw_(seed),
        fabric_(draw_.one_of(registry.fabrics)),
        workload_(draw_.one_of(registry.workloads)) {}

  DrawnValues finished(std::string_view wanted) {
    const int attempts = draw_.chance(0.1) ? 1 : 40;
    std::vector<const scenario::Key*> keys;
    for (int attempt = 0; attempt < attempts; ++attempt) {
      // Reusing a set of keys for several attempts gives a chance to keys whose values must be consistent.
      if (attempt % 8 == 0) keys = choose_keys(wanted);
      values_.clear();
      for (const scenario::Key* key : keys) draw_value(*key);
      values_["fabric.kind"] = fabric_.name;
      values_["workload.kind"] = workload_.name;
      // The default size would take seconds in the smallest packets.
      if (workload_.name == "collective") values_.try_emplace("workload.bytes", "1000");
      if (fit()) break;
    }
    return values_;
  }

 private:
  std::vector<const scenario::Key*> choose_keys(std::string_view wanted) {
    draw_.extremes = draw_.one_of<double>({0, 0.15, 0.5});
    const double shared_density = draw_.one_of<double>({0.03, 0.1, 0.3});
    std::vector<const scenario::Key*> keys{&scenario::seed_key};
    const auto choose_from = [&](const scenario::KeyGroup& group, double share) {
      for (const scenario::Key& key : group.keys) {
        if (draw_.chance(share) || key.name == wanted) keys.push_back(&key);
      }
    };
    // Many of these values end a run early, before most of the invariants can be checked.
    const bool may_fail = draw_.chance(0.6);
    for (const scenario::KeyGroup& group : registry_.shared) {
      const bool is_risky = group.name == "optics" || group.name == "expect" || group.name == "faults";
      const bool is_common = group.name == "data" || group.name == "faults";
      choose_from(group, is_risky && !may_fail ? 0 : is_common ? 0.3 : shared_density);
    }
    choose_from(fabric_, 0.3);
    choose_from(workload_, 0.35);
    return keys;
  }

  void draw_value(const scenario::Key& key) {
    std::string name(key.name);
    if (name == "workload.tasks.*") {
      values_["workload.tasks.drawn.period_us"] = fmt::format("{:.0f}", draw_.between(20, 3000));
      values_["workload.tasks.drawn.work_us"] = fmt::format("{:.1f}", draw_.between(3, 100));
      values_["workload.tasks.drawn.lock_us"] = fmt::format("{:.1f}", draw_.between(0, 3));
      return;
    }
    if (name.ends_with('*')) name.replace(name.size() - 1, 1, "drawn");
    values_[name] = name == "workload.algorithm" ? any_algorithm() : draw_.value_for(key);
    if (values_[name].starts_with("drawn.")) values_[name] = draw_topology(draw_, values_[name]);
  }

  void write_inputs() {
    scenario::Scenario scenario(scenario::Settings::from_arguments(arguments_of(values_)));
    const std::unique_ptr<scenario::FabricDesign> fabric = systems::design_fabric(registry_, scenario);
    const core::NodeId nodes = fabric->nodes();
    if (values_.contains("faults.script")) values_["faults.script"] = draw_failures(draw_, *fabric);
    if (values_.contains("workload.payload")) values_["workload.payload"] = draw_numbers(draw_, nodes);
    if (values_.contains("workload.placement") && values_["workload.placement"].ends_with(".csv"))
      values_["workload.placement"] = draw_destinations(draw_, nodes);
    if (workload_.name == "replay") {
      const auto format = values_.find("workload.input_format");
      const std::map<std::string, decltype(&draw_replay)> writers{{"messages", draw_replay},
                                                                  {"noxim", draw_noxim_table},
                                                                  {"netrace", draw_netrace},
                                                                  {"chakra", draw_chakra}};
      values_["workload.input"] =
          writers.at(format != values_.end() ? format->second : "messages")(draw_, nodes);
    } else if (values_.contains("workload.input")) {
      values_["workload.input"] =
          (workload_.name == "permute" ? draw_destinations : draw_numbers)(draw_, nodes);
    }
  }

  /// Picks an algorithm from the workload's help text, which lists them after each colon.
  std::string any_algorithm() {
    std::vector<std::string> names{"auto"};
    for (const std::string& sentence : scenario::split(workload_.help, ".")) {
      if (sentence.find(':') == std::string::npos) continue;
      std::ranges::copy(scenario::split(sentence.substr(sentence.find(':') + 1), ", "), back_inserter(names));
    }
    return draw_.one_of(names);
  }

  /// Adds the keys that the planner requires, and removes those that it does not use. Returns false if the
  /// planner refuses the scenario.
  bool fit() {
    for (;;) {
      try {
        write_inputs();
        scenario::Scenario scenario(scenario::Settings::from_arguments(arguments_of(values_)));
        const systems::RunPlan plan = systems::read_run(registry_, scenario);
        if (!draw_.chance(0.02)) {
          for (const std::string& name : scenario.unused()) values_.erase(name);
        }
        shorten_windows(plan);
        return true;
      } catch (const std::invalid_argument& refusal) {
        if (!supply_missing_key(refusal.what())) return false;
      }
    }
  }

  bool supply_missing_key(std::string_view refusal) {
    for (const auto* keys : {&fabric_.keys, &workload_.keys}) {
      for (const scenario::Key& key : *keys) {
        if (values_.contains(std::string(key.name))) continue;
        if (!refusal.starts_with(fmt::format("{} is missing", key.name))) continue;
        draw_value(key);
        return true;
      }
    }
    return false;
  }

  /// Limits steady traffic to a few dozen messages per sender, whatever the fabric's rate.
  void shorten_windows(const systems::RunPlan& plan) {
    const auto number = [&plan](const char* name) { return plan.resolved.number(name); };
    if (!number("workload.duration_ns")) return;
    const double rate = plan.fabric->line_rate_gbps();
    const double gbps = number("workload.load_gbps").value_or(number("workload.load").value_or(0) * rate);
    const double gap_ns = 8 * number("workload.message_bytes").value_or(32) / std::max(gbps, rate / 100);
    for (const char* span : {"workload.warmup_ns", "workload.duration_ns", "workload.drain_ns"})
      values_[span] = fmt::format("{:.3f}", gap_ns * draw_.between(0, 30));
  }

  const scenario::Registry& registry_;
  ValueDraws draw_;
  const scenario::FabricKind& fabric_;
  const scenario::WorkloadKind& workload_;
  DrawnValues values_;
};

}  // namespace

DrawRange draw_range([[maybe_unused]] std::uint64_t default_count,
                     [[maybe_unused]] std::uint64_t sanitizer_count) {
#ifdef __SANITIZE_ADDRESS__
  default_count = sanitizer_count;
#endif
  const auto from_environment = [](const char* name, std::uint64_t default_value) -> std::uint64_t {
    const char* text = std::getenv(name);
    return text != nullptr ? std::stoull(text) : default_value;
  };
  const std::uint64_t count = from_environment("LIGHTLOOM_DRAWS", default_count);
  return {from_environment("LIGHTLOOM_FIRST_DRAW", 1), count, count >= default_count};
}

scenario::Registry registry_for_planning() {
  scenario::Registry registry = systems::built_in_registry();
  registry.cortex_m3 = [](const node::FirmwareConfig&, const node::ProcessorConfig&) {
    return node::ProcessorFactory();
  };
  return registry;
}

std::vector<std::string> draw_scenario(const scenario::Registry& registry, std::uint64_t seed,
                                       std::string_view wanted) {
  return arguments_of(ScenarioDraw(registry, seed).finished(wanted));
}

}  // namespace lightloom::testbench
