#pragma once

#include <string>
#include <vector>

#include "lightloom/platforms/explore/sweep_folder.hpp"
#include "lightloom/platforms/explore/sweep_scenarios.hpp"

namespace lightloom::explore {

/// The runs that the folder still lacks.
std::vector<std::size_t> pending_runs(const Sweep& sweep, const SweepFolder& folder);

/// Does the runs on this machine, `jobs` at a time, and saves each as it ends. Throws Interrupted.
void run_here(const SweepScenarios& scenarios, const SweepFolder& folder, std::vector<std::size_t> runs,
              std::size_t jobs);

/// A POSIX shell's command line with exactly these words.
std::string shell_line(const std::vector<std::string>& words);

/// The command that opens the folder from any directory, for `--run` to follow.
std::string worker_command(const SweepFolder& folder);

}  // namespace lightloom::explore
