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
  std::size_t tasks_at_once = 0;  ///< 0 leaves it to Slurm.
};

/// Does the runs that the folder lacks as a job array, and waits for it. If the folder's last array is still
/// in the queue, it waits for that one instead. Throws Interrupted, having cancelled the array unless the
/// signal was a hang-up.
void run_on_slurm(const Sweep& sweep, const SweepFolder& folder, const SlurmOptions& options);

}  // namespace lightloom::explore
