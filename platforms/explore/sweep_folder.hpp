#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "lightloom/platforms/explore/sweep.hpp"

namespace lightloom::explore {

/// Writes a file atomically.
void write_atomically(const std::filesystem::path& file, std::string_view text);

/// The folder that holds a sweep's manifest and one record per run. docs/guides/sweep.md lists the files.
class SweepFolder {
 public:
  explicit SweepFolder(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path results_file() const { return path_ / "results.csv"; }
  std::filesystem::path seeds_file() const { return path_ / "seeds.csv"; }
  std::filesystem::path slurm_folder() const { return path_ / "slurm"; }
  /// The files and folders that a sweep may write.
  std::vector<std::filesystem::path> own_paths() const;
  /// Refuses a sweep whose report or own files would overwrite each other or an input. `report` may be empty.
  void refuse_clashes(const std::filesystem::path& report,
                      std::span<const std::filesystem::path> inputs) const;

  Sweep stored_sweep() const;

  /// Locks the folder for this process, creating it if necessary. Refuses a folder that is in use or holds a
  /// different sweep.
  void claim(const Sweep& sweep);
  /// Takes a shared lock, for a worker process that executes some of the runs.
  void join(const Sweep& sweep);
  /// Removes what `claim` and `save` made.
  void discard();

  void save(std::size_t run, std::string_view record) const;
  /// Returns a record with the status `missing` if the run's record is absent or damaged.
  scenario::Value load(std::size_t run) const;
  /// A run that crashed or timed out is not done, because a retry may succeed.
  bool is_done(std::size_t run) const;
  void forget(std::size_t run) const;
  std::size_t count_records() const;

 private:
  std::filesystem::path manifest_file() const { return path_ / "sweep.json"; }
  std::filesystem::path lock_file() const { return path_ / ".lock"; }
  std::filesystem::path runs_folder() const { return path_ / "runs"; }
  std::filesystem::path record_file(std::size_t run) const;
  void lock(short type, off_t first_byte, off_t bytes);
  void refuse_different_sweep(const Sweep& sweep) const;

  std::filesystem::path path_;
  std::string name_;  ///< As the user gave it.
  bool is_new_ = false;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> lock_{nullptr, std::fclose};
};

}  // namespace lightloom::explore
