#include "lightloom/platforms/explore/slurm.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <optional>

#include <boost/algorithm/string/replace.hpp>
#include <unistd.h>

#include "lightloom/platforms/explore/blocked_signals.hpp"
#include "lightloom/platforms/explore/progress_bar.hpp"
#include "lightloom/platforms/explore/sweep_runner.hpp"
#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::explore {
namespace {

/// Returns the command's standard output, or nothing if it fails. Its error messages go to standard error.
std::optional<std::string> output_of(const std::vector<std::string>& command) {
  std::FILE* pipe = popen(shell_line(command).c_str(), "re");
  if (pipe == nullptr) return std::nullopt;
  std::string output;
  std::array<char, 4096> block{};
  while (const std::size_t size = std::fread(block.data(), 1, block.size(), pipe))
    output.append(block.data(), size);
  return pclose(pipe) == 0 ? std::optional(output) : std::nullopt;
}

/// Runs a Slurm program on one cluster, or on the local one if `cluster` is empty. Slurm reads filters and a
/// cluster name from environment variables, which could hide the job from squeue and scancel, so those
/// variables are unset.
std::optional<std::string> query_cluster(const std::string& cluster, const std::string& program,
                                         const std::vector<std::string>& arguments) {
  std::vector<std::string> command{"env", "-u", "SLURM_CLUSTERS"};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view entry = *variable;
    if (entry.starts_with("SQUEUE_") || entry.starts_with("SCANCEL_"))
      command.insert(command.end(), {"-u", std::string(entry.substr(0, entry.find('=')))});
  }
  command.push_back(program);
  if (!cluster.empty()) command.push_back("--clusters=" + cluster);
  command.insert(command.end(), arguments.begin(), arguments.end());
  return output_of(command);
}

/// The value that sbatch will take for --clusters. Each source overrides those before it.
std::string clusters_option(const std::vector<std::string>& sbatch) {
  std::string clusters;
  for (const char* variable : {"SBATCH_CLUSTERS", "SLURM_CLUSTERS"}) {
    if (const char* value = std::getenv(variable)) clusters = value;
  }
  for (std::size_t index = 0; index < sbatch.size(); ++index) {
    const std::string& word = sbatch[index];
    const std::string next = index + 1 < sbatch.size() ? sbatch[index + 1] : "";
    const std::string name = word.substr(0, word.find('='));
    // Short options that take no value may stand before the M, as in -HM.
    const std::size_t letter = word.find_first_not_of("HOQsvW", 1);
    if (name == "--clusters" || name == "--cluster") {
      clusters = name == word ? next : word.substr(name.size() + 1);
    } else if (word.starts_with('-') && letter != std::string::npos && word[letter] == 'M') {
      clusters = letter + 1 == word.size() ? next : word.substr(letter + 1);
    }
  }
  return clusters;
}

/// The clusters that sbatch will choose among. The empty name stands for the local cluster.
std::vector<std::string> candidate_clusters(const SlurmOptions& options) {
  std::vector<std::string> clusters = scenario::split(clusters_option(options.sbatch), ", ");
  if (clusters.empty()) return {""};
  if (std::ranges::count(clusters, "all", scenario::lower_case) == 0) return clusters;
  const std::vector<std::string> listing{"sacctmgr", "--noheader", "--parsable2",
                                         "show",     "clusters",   "format=cluster"};
  clusters = scenario::split(output_of(listing).value_or(""), "\n");
  if (clusters.empty())
    scenario::refuse("--clusters=all needs the cluster names, but `{}` lists none",
                     scenario::joined(listing, " "));
  return clusters;
}

std::optional<std::size_t> number_after(std::string_view text, std::string_view name) {
  const std::size_t found = text.find(name);
  if (found == std::string_view::npos) return std::nullopt;
  text.remove_prefix(std::min(text.find_first_not_of(" =", found + name.size()), text.size()));
  std::size_t number = 0;
  if (std::from_chars(text.begin(), text.end(), number).ec != std::errc()) return std::nullopt;
  return number;
}

/// The maximum array size that every one of the clusters accepts, or 0 if any of them allows no arrays.
std::size_t array_limit(const std::vector<std::string>& clusters) {
  std::optional<std::size_t> limit;
  for (const std::string& cluster : clusters) {
    const std::string config =
        scenario::lower_case(query_cluster(cluster, "scontrol", {"show", "config"}).value_or(""));
    const std::optional<std::size_t> size = number_after(config, "\nmaxarraysize");
    if (!size) continue;  // sbatch also skips a cluster that does not respond.
    limit = std::min({limit.value_or(*size), *size, number_after(config, "max_array_tasks").value_or(*size)});
  }
  if (!limit) {
    scenario::refuse("--slurm needs a Slurm cluster, but `scontrol show config` gives no MaxArraySize{}",
                     clusters.front().empty() ? "" : " for " + scenario::joined(clusters));
  }
  return *limit;
}

/// Returns one line of run numbers per task. Runs are assigned round-robin, which spreads the long ones
/// evenly.
std::string task_list(const std::vector<std::size_t>& runs, std::size_t tasks) {
  std::string text;
  for (std::size_t task = 0; task < tasks; ++task) {
    for (std::size_t index = task; index < runs.size(); index += tasks)
      text += fmt::format("{} ", runs[index]);
    text.back() = '\n';
  }
  return text;
}

/// The user's sbatch options override the script's #SBATCH line.
std::string job_script(const SweepFolder& folder) {
  return fmt::format(R"sh(#!/bin/sh
#SBATCH --job-name=lightloom-sweep
sed -n "$((${{SLURM_ARRAY_TASK_ID:-0}} + 1))p" {} |
  xargs {} --jobs "${{SLURM_CPUS_PER_TASK:-1}}" --run
)sh",
                     shell_line({folder.slurm_folder() / "tasks"}), worker_command(folder));
}

/// Slurm expands "%" anywhere in the path, unless the path contains a backslash, which Slurm treats as an
/// escape.
std::string log_pattern(const SweepFolder& folder) {
  const std::string path = folder.slurm_folder();
  return path.find('\\') == std::string::npos
             ? boost::algorithm::replace_all_copy(path, "%", "%%") + "/%A_%a.log"
             : boost::algorithm::replace_all_copy(path, "\\", "\\\\") + "/tasks.log";
}

class SlurmJob {
 public:
  /// Parses the output of `sbatch --parsable`: "ID" or "ID;CLUSTER".
  explicit SlurmJob(std::string_view sbatch_output) {
    const std::vector<std::string> lines = scenario::split(sbatch_output, "\n");
    const std::vector<std::string> parts = scenario::split(lines.empty() ? "" : lines.back(), ";");
    if (parts.empty() || parts.front().find_first_not_of("0123456789") != std::string::npos) return;
    id_ = parts.front();
    if (parts.size() > 1) cluster_ = parts[1];
  }

  /// Empty if sbatch's output has no job ID.
  const std::string& id() const { return id_; }

  /// Returns nothing if Slurm does not respond. This lists the user's jobs, because a query by job ID also
  /// fails once Slurm has purged the job.
  std::optional<bool> is_queued() const {
    const std::optional<std::string> queue = query_cluster(
        cluster_, "squeue", {"--noheader", "--all", "--format=%F", fmt::format("--user={}", getuid())});
    if (!queue) return std::nullopt;
    return std::ranges::count(scenario::split(*queue, " \n"), id_) > 0;
  }

  bool cancel() const { return query_cluster(cluster_, "scancel", {id_}).has_value(); }

 private:
  std::string id_;
  std::string cluster_;
};

std::filesystem::path job_id_file(const SweepFolder& folder) { return folder.slurm_folder() / "job"; }

SlurmJob submit(const SweepFolder& folder, const std::vector<std::size_t>& runs,
                const SlurmOptions& options) {
  const std::size_t limit = array_limit(candidate_clusters(options));
  const std::size_t tasks = std::min({runs.size(), std::max<std::size_t>(limit, 1), options.max_tasks});
  const std::filesystem::path script = folder.slurm_folder() / "job.sh";
  create_directory(folder.slurm_folder());
  write_atomically(folder.slurm_folder() / "tasks", task_list(runs, tasks));
  write_atomically(script, job_script(folder));
  // Remove old records, or crashed runs would count as progress.
  for (const std::size_t run : runs) folder.forget(run);

  std::vector<std::string> command{"sbatch", "--chdir=" + folder.slurm_folder().string(),
                                   "--open-mode=append", "--output=" + log_pattern(folder)};
  command.insert(command.end(), options.sbatch.begin(), options.sbatch.end());
  if (limit > 0) {
    command.push_back(fmt::format("--array=0-{}", tasks - 1));
    if (options.tasks_at_once > 0) command.back() += fmt::format("%{}", options.tasks_at_once);
  }
  command.insert(command.end(), {"--parsable", script});
  const std::string sbatch_output = output_of(command).value_or("");
  SlurmJob job(sbatch_output);
  if (job.id().empty())
    scenario::refuse("Slurm did not accept the job submitted by: {}", shell_line(command));
  write_atomically(job_id_file(folder), sbatch_output);
  std::cerr << fmt::format("Slurm job {} has {} runs in {} tasks\n", job.id(), runs.size(), tasks);
  return job;
}

/// Polls with exponential back-off, to limit the load on the shared controller.
void wait_for(const SlurmJob& job, const Sweep& sweep, const SweepFolder& folder,
              const BlockedSignals& signals) {
  using namespace std::chrono_literals;
  constexpr int max_failed_polls = 10;
  ProgressBar progress(folder.count_records(), sweep.runs());
  std::chrono::milliseconds pause = 500ms;
  for (int failed_polls = 0; failed_polls < max_failed_polls;
       pause = std::min<std::chrono::milliseconds>(pause * 11 / 10, 30s)) {
    signals.wait(0s);  // Consume the SIGCHLD from the previous query.
    signals.wait(pause);
    progress.show(folder.count_records());
    const std::optional<bool> queued = job.is_queued();
    if (queued && !*queued) return;
    failed_polls = queued ? 0 : failed_polls + 1;
  }
  scenario::refuse(
      "Slurm does not answer; job {} may still be running, and the same command waits for it again",
      job.id());
}

}  // namespace

void run_on_slurm(const Sweep& sweep, const SweepFolder& folder, const SlurmOptions& options) {
  const std::vector<std::size_t> runs = pending_runs(sweep, folder);
  if (runs.empty()) return;
  SlurmJob job(exists(job_id_file(folder)) ? scenario::read_text_file(job_id_file(folder)) : "");
  if (!job.id().empty() && job.is_queued().value_or(true)) {
    std::cerr << fmt::format("Waiting for Slurm job {}, which belongs to this sweep\n", job.id());
  } else {
    job = submit(folder, runs, options);
  }
  const BlockedSignals signals;
  try {
    wait_for(job, sweep, folder, signals);
  } catch (const Interrupted& interrupted) {
    // The job keeps running after a hang-up, so that a dropped connection loses no work.
    if (interrupted.signal == SIGHUP || !job.cancel()) throw;
    std::cerr << fmt::format("Cancelled Slurm job {}\n", job.id());
    remove(job_id_file(folder));
    throw;
  }
  remove(job_id_file(folder));
}

}  // namespace lightloom::explore
