#pragma once

#include <string>
#include <vector>

#include "lightloom/platforms/explore/sweep_folder.hpp"
#include "lightloom/platforms/explore/sweep_scenarios.hpp"

namespace lightloom::explore {

/// The runs that are not yet done.
std::vector<std::size_t> pending_runs(const Sweep& sweep, const SweepFolder& folder);

/// Executes the runs on this machine, `jobs` at a time, and saves each as it ends. Throws Interrupted.
void run_locally(const SweepScenarios& scenarios, const SweepFolder& folder, std::vector<std::size_t> runs,
                 std::size_t jobs);

/// Quotes and joins the words as a command line for a POSIX shell.
std::string shell_line(const std::vector<std::string>& words);

/// The command that opens this sweep from any working directory. The caller appends `--run`.
std::string worker_command(const SweepFolder& folder);

}  // namespace lightloom::explore
