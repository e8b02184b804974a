#include "lightloom/platforms/explore/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <utility>

#include "lightloom/platforms/debug/kernel_console.hpp"
#include "lightloom/platforms/systems/system.hpp"

namespace lightloom::explore {
namespace {

/// Both runs use the Cortex-M3's cost table, whichever the fabric would choose.
systems::RunPlan plan_on_cpu(const scenario::Registry& registry, scenario::Settings settings,
                             const std::string& cpu) {
  settings.use_declared_spellings(registry.all_keys());
  settings.by_key.try_emplace("node.cost_table", scenario::Setting{{"cortex-m3"}});
  settings.by_key["node.cpu"] = {{cpu}};
  if (cpu == "native") {
    settings.by_key.erase("node.firmware");
    settings.by_key.erase("node.max_instructions");
  }
  scenario::Scenario scenario(std::move(settings));
  systems::RunPlan plan = systems::read_run(registry, scenario);
  if (plan.kernels() == nullptr)
    scenario::refuse("calibrate needs a workload that runs kernels on processors");
  scenario.refuse_unused("this kernel and fabric");
  return plan;
}

std::uint64_t cycles_in(const scenario::Result& result) {
  return result.processors ? result.processors->cycles : 0;
}

scenario::Value::List profile_of(const systems::System& system) {
  node::Profile profile;
  for (const auto& processor : system.processors()) processor->add_profile_to(profile);
  std::vector<std::pair<std::string, hal::Cycles>> functions(profile.begin(), profile.end());
  std::ranges::stable_sort(functions, std::greater(), &std::pair<std::string, hal::Cycles>::second);
  scenario::Value::List list;
  for (const auto& [name, cycles] : functions)
    list.push_back(scenario::Value().set("function", name).set("cycles", cycles));
  return list;
}

}  // namespace

scenario::Value calibrate(const scenario::Registry& registry, const scenario::Settings& settings,
                          double tolerance) {
  systems::RunPlan firmware_plan = plan_on_cpu(registry, settings, "cortex-m3");
  systems::System native_system("native", plan_on_cpu(registry, settings, "native"));
  systems::System firmware_system("firmware", std::move(firmware_plan));
  for (const auto& processor : firmware_system.processors()) processor->start_profile();
  debug::simulate_with_console(std::cerr, {&native_system, &firmware_system});
  const scenario::Result native = native_system.result();
  const scenario::Result firmware = firmware_system.result();

  scenario::Value fields;
  fields.set("kernel", native_system.plan().kernels()->program().name).set("fabric", native.fabric);
  scenario::Value::List failures;
  for (const auto& [name, result] : {std::pair{"native", &native}, {"firmware", &firmware}}) {
    fields.set(name, scenario::Value()
                         .set("status", result->status)
                         .set("time_ns", result->time_ns)
                         .set("cycles", cycles_in(*result)));
    for (const std::string& failure : result->failures)
      failures.emplace_back(fmt::format("{}: {}", name, failure));
  }
  const auto compare = [&](const std::string& figure, double predicted, double executed) {
    const double error = executed > 0 ? predicted / executed - 1 : 0;
    fields.set("error." + figure, error);
    if (std::abs(error) <= tolerance || !native.passed() || !firmware.passed()) return;
    failures.emplace_back(fmt::format("the native run's {} differ by {:+.1f}%, so the kernel charges too {}",
                                      figure == "time" ? "times" : figure, 100 * error,
                                      error > 0 ? "much" : "little"));
  };
  compare("time", native.time_ns, firmware.time_ns);
  compare("cycles", static_cast<double>(cycles_in(native)), static_cast<double>(cycles_in(firmware)));
  return fields.set("profile", profile_of(firmware_system)).set("failures", std::move(failures));
}

}  // namespace lightloom::explore
