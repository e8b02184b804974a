#include "lightloom/platforms/explore/sweep_run.hpp"

#include <algorithm>
#include <exception>
#include <iostream>

#include "lightloom/platforms/debug/kernel_console.hpp"
#include "lightloom/platforms/explore/saturation_search.hpp"
#include "lightloom/platforms/report/json_report.hpp"
#include "lightloom/platforms/systems/budget.hpp"
#include "lightloom/platforms/systems/system.hpp"

namespace lightloom::explore {
namespace {

std::string record_or_failure(const std::function<std::string()>& work) {
  try {
    return work();
  } catch (const BadInput& error) {
    return report::to_json(failure_record(sweep_status::invalid, error.what()));
  } catch (const std::bad_alloc&) {
    return report::to_json(failure_record(sweep_status::crashed, "out of memory"));
  } catch (const std::exception& error) {
    return report::to_json(failure_record(sweep_status::crashed, error.what()));
  }
}

std::string simulated_record(const scenario::Registry& registry, const scenario::Settings& settings) {
  systems::System system("system", systems::plan_run(registry, settings));
  debug::simulate_with_console(std::cerr, {&system});
  scenario::Result result = system.result();
  result.utilisation.resources.clear();
  if (result.processors) result.processors->nodes.clear();
  return report::to_json(result);
}

scenario::Result budget_at(const SweepScenarios& scenarios, const scenario::Settings& settings) {
  scenario::Result result = systems::budget_of(scenarios.registry(), settings);
  for (const std::string& key : result.analysis.ignored) {
    if (std::ranges::count(scenarios.sweep().varied, key, &VariedKey::name) > 0)
      scenario::refuse("{} is not used by a budget, so varying it would have no effect", key);
  }
  return result;
}

}  // namespace

scenario::Value simulate_in_child_process(const scenario::Registry& registry,
                                          const scenario::Settings& settings) {
  ProcessPool pool;
  pool.start(0, [&] { return record_or_failure([&] { return simulated_record(registry, settings); }); });
  std::optional<ProcessPool::Ending> ending;
  try {
    while (!ending) ending = pool.next_ending();
  } catch (const Interrupted&) {
    return failure_record(sweep_status::crashed, "it was interrupted");
  }
  return report::from_json(record_from(*ending));
}

std::string record_of_run(const SweepScenarios& scenarios, std::size_t run) {
  return record_or_failure([&] {
    const Sweep& sweep = scenarios.sweep();
    scenario::Settings settings = scenarios.settings_at(run / sweep.seeds);
    if (sweep.budgets_only) return report::to_json(budget_at(scenarios, settings));
    if (const std::size_t offset = run % sweep.seeds; offset > 0)
      settings.assign(
          fmt::format("seed={}", scenario::Scenario(settings).integer(scenario::seed_key) + offset));
    if (!sweep.seeks_saturation) return simulated_record(scenarios.registry(), settings);
    return report::to_json(search_saturation(settings, [&](const scenario::Settings& trial) {
      return simulate_in_child_process(scenarios.registry(), trial);
    }));
  });
}

scenario::Value failure_record(std::string_view status, const std::string& reason) {
  return scenario::Value().set("status", status).set("failures", scenario::Value::List{reason});
}

std::string record_from(ProcessPool::Ending ending) {
  if (ending.failure.empty()) return std::move(ending.answer);
  return report::to_json(ending.timed_out ? failure_record(sweep_status::timed_out, "it exceeded --timeout")
                                          : failure_record(sweep_status::crashed, ending.failure));
}

std::string validation_error(const SweepScenarios& scenarios, std::size_t point) {
  try {
    const scenario::Settings settings = scenarios.settings_at(point);
    if (scenarios.sweep().seeks_saturation) require_steady_traffic(settings);
    if (scenarios.sweep().budgets_only) {
      budget_at(scenarios, settings);
    } else {
      systems::plan_run(scenarios.registry(), settings);
    }
    return {};
  } catch (const BadInput& error) {
    return error.what();
  }
}

}  // namespace lightloom::explore
