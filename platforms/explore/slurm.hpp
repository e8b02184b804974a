#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "lightloom/models/support/deprecated.hpp"
#include "lightloom/platforms/explore/sweep_folder.hpp"

namespace lightloom::explore {

struct SlurmOptions {
  std::vector<std::string> sbatch;  ///< The user's own arguments for sbatch.
  LIGHTLOOM_RENAMED_MEMBER(std::size_t, max_tasks, most_tasks, 1000);
  std::size_t tasks_at_once = 0;  ///< 0 sets no limit.
};

/// Submits the pending runs as a job array, and waits for it. If the folder's previous array is still queued,
/// waits for that array instead. On a signal, throws Interrupted after cancelling the array, except that
/// SIGHUP leaves it running.
void run_on_slurm(const Sweep& sweep, const SweepFolder& folder, const SlurmOptions& options);

}  // namespace lightloom::explore
