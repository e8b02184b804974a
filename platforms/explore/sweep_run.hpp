#pragma once

#include <string>
#include <string_view>

#include "lightloom/platforms/explore/process_pool.hpp"
#include "lightloom/platforms/explore/sweep_scenarios.hpp"

/// A run's record is what `run --json` or `budget --json` prints, without the list of resources.
namespace lightloom::explore {

/// The record of one simulation, which a process of its own does.
scenario::Value simulated_apart(const scenario::Registry& registry, const scenario::Settings& settings);

/// Does one run of a sweep, and gives its record as JSON, whatever comes of it. It needs a process to itself.
std::string record_of_run(const SweepScenarios& scenarios, std::size_t run);

/// The record of a run that gave no result.
scenario::Value failure_record(std::string_view status, const std::string& reason);

/// The record that a process gave, or one that says how it died.
std::string record_from(ProcessPool::Ending ending);

/// Why the point cannot run, found without simulating. Empty if it can.
std::string why_invalid(const SweepScenarios& scenarios, std::size_t point);

}  // namespace lightloom::explore
