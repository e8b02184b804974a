#include "lightloom/platforms/explore/comparison_warnings.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "lightloom/platforms/report/json_report.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::explore {
namespace {

/// These keys under `workload` are not compared. They say how the work is done or measured, except for the
/// load, which is compared separately because it has two units.
constexpr std::array<std::string_view, 14> method_keys{
    "algorithm", "streaming", "run_log2",  "merge_blocks", "output", "warmup_ns",   "duration_ns",
    "drain_ns",  "load",      "load_gbps", "placement",    "chunks", "local_ranks", "coarsening"};

std::string as_typed(const scenario::Value& value) {
  if (const auto* text = std::get_if<std::string>(&value.content())) return *text;
  if (const auto* number = std::get_if<double>(&value.content())) return fmt::format("{}", *number);
  if (const auto* list = std::get_if<scenario::Value::List>(&value.content())) {
    std::vector<std::string> items(list->size());
    std::ranges::transform(*list, items.begin(), as_typed);
    return scenario::joined(items, ",");
  }
  return std::string(scenario::trimmed(report::to_json(value)));
}

std::string load_gbps_of(const Conditions& each) {
  std::optional<double> gbps = each.keys.number("workload.load_gbps");
  if (const std::optional<double> load = each.keys.number("workload.load"))
    gbps = *load * each.line_rate_gbps;
  return gbps ? fmt::format("{:g} Gb/s", *gbps) : "";
}

/// Electrical links always include their SerDes and the host links. Empty for a budget, which has no energy.
std::string interface_energy_of(const Conditions& each) {
  const auto has = [&each](const char* key) { return each.keys.find(key) != nullptr; };
  if (!has("energy.serdes_pj_per_bit")) return has("energy.wire_pj_per_bit") ? "counted" : "";
  const bool pays_host_links =
      has("energy.wire_pj_per_bit") || each.keys.number("energy.host_link_pj_per_bit");
  return each.keys.number("energy.serdes_pj_per_bit") && pays_host_links ? "counted" : "left out";
}

class Differences {
 public:
  explicit Differences(std::span<const Conditions> scenarios) : scenarios_(scenarios) {}

  std::vector<std::string> warnings;

  /// Warns, and returns true, if `value_of` differs among the scenarios. A scenario with an empty value is
  /// skipped.
  bool check(std::string_view what, const std::function<std::string(const Conditions&)>& value_of) {
    using Group = std::pair<std::string, std::vector<std::string>>;
    std::vector<Group> groups;
    for (const Conditions& each : scenarios_) {
      const std::string value = value_of(each);
      if (value.empty()) continue;
      auto group = std::ranges::find(groups, value, &Group::first);
      if (group == groups.end()) group = groups.insert(group, {value, {}});
      group->second.push_back(each.name);
    }
    if (groups.size() < 2) return false;
    std::vector<std::string> parts(groups.size());
    std::ranges::transform(groups, parts.begin(), [](const Group& group) {
      return fmt::format("{} ({})", group.first, scenario::joined(group.second));
    });
    warnings.push_back(fmt::format("{}: {}", what, scenario::joined(parts, "; ")));
    return true;
  }

  /// A scenario that does not use the key counts as having the value `default_value`.
  bool check_key(std::string_view what, const std::string& key, const std::string& default_value = "") {
    return check(fmt::format("{} differ in {}", what, key), [&](const Conditions& each) {
      const scenario::Value* value = each.keys.find(key);
      return value != nullptr ? as_typed(*value) : default_value;
    });
  }

  void check_work() {
    if (check_key("workloads", "workload.kind")) return;
    std::set<std::string> keys;
    for (const Conditions& each : scenarios_) {
      const scenario::Value* work = each.keys.find("workload");
      const auto* fields = work != nullptr ? std::get_if<scenario::Value::Record>(&work->content()) : nullptr;
      if (fields == nullptr) continue;
      for (const auto& field : *fields) keys.insert(field.name);
    }
    for (const std::string_view key : method_keys) keys.erase(std::string(key));
    for (const std::string& key : keys) check_key("workloads", "workload." + key, "not set");
    check("loads differ, which workload.load_gbps would fix", load_gbps_of);
    check_key("workloads", "seed");
  }

 private:
  std::span<const Conditions> scenarios_;
};

}  // namespace

std::vector<std::string> condition_warnings(std::span<const Conditions> scenarios) {
  Differences differences(scenarios);
  differences.check("node counts differ",
                    [](const Conditions& each) { return fmt::format("{:.0f}", each.nodes); });
  const auto rate = [](double gbps) { return gbps > 0 ? fmt::format("{:g} Gb/s", gbps) : ""; };
  // A collective can use all of a node's ports at once.
  const bool are_collectives = std::ranges::all_of(scenarios, [](const Conditions& each) {
    return each.injection_gbps > 0 && each.keys.text("workload.kind") == "collective";
  });
  differences.check(are_collectives ? "injection rates differ" : "line rates differ",
                    [&](const Conditions& each) {
                      return rate(are_collectives ? each.injection_gbps : each.line_rate_gbps);
                    });
  differences.check(
      "energy differs in SerDes and host links, which energy.serdes_pj_per_bit and "
      "energy.host_link_pj_per_bit would fix",
      interface_energy_of);
  differences.check_work();
  for (const char* key : {"node.cpu", "node.cost_table", "node.clock_mhz"})
    differences.check_key("processors", key);
  return differences.warnings;
}

std::vector<std::string> condition_warnings(const Comparison& comparison) {
  std::vector<Conditions> scenarios;
  scenarios.reserve(comparison.plans.size());
  for (const systems::RunPlan& plan : comparison.plans) {
    scenarios.push_back({comparison.names.at(scenarios.size()), static_cast<double>(plan.fabric->nodes()),
                         plan.fabric->line_rate_gbps(), plan.resolved, plan.fabric->injection_gbps()});
  }
  return condition_warnings(scenarios);
}

}  // namespace lightloom::explore
