#pragma once

#include <string>
#include <string_view>

#include "lightloom/platforms/explore/process_pool.hpp"
#include "lightloom/platforms/explore/sweep_scenarios.hpp"

/// A run's record is what `run --json` or `budget --json` prints, without the list of resources.
namespace lightloom::explore {

/// Simulates a scenario in a child process, and returns its record.
scenario::Value simulate_in_child_process(const scenario::Registry& registry,
                                          const scenario::Settings& settings);

/// Executes one run of a sweep and returns its record as JSON, even if it fails. Each call needs its own
/// process.
std::string record_of_run(const SweepScenarios& scenarios, std::size_t run);

/// The record of a run that gave no result.
scenario::Value failure_record(std::string_view status, const std::string& reason);

/// Returns the record that a child process wrote, or a record of how the process died.
std::string record_from(ProcessPool::Ending ending);

/// Returns why a point is invalid, without simulating, or an empty string if it is valid.
std::string validation_error(const SweepScenarios& scenarios, std::size_t point);

}  // namespace lightloom::explore
