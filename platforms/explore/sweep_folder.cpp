#include "lightloom/platforms/explore/sweep_folder.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include <fcntl.h>

#include "lightloom/platforms/explore/sweep_manifest.hpp"
#include "lightloom/platforms/explore/sweep_run.hpp"
#include "lightloom/platforms/report/files/staged_file.hpp"
#include "lightloom/platforms/report/json_report.hpp"
#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::explore {
namespace {

// Offsets of the byte-range locks in the lock file. The process that owns the sweep locks one byte
// exclusively, and its workers share the other.
constexpr off_t owner_lock_byte = 0;
constexpr off_t worker_lock_byte = 1;

std::string bytes_of(const std::filesystem::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

/// Removes the temporary files that a killed process left for outputs whose names start with `stem`.
void remove_stale_temporary_files(const std::filesystem::path& folder, const std::string& stem) {
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (name.starts_with("." + stem) && name.ends_with(".draft")) remove(entry.path());
  }
}

}  // namespace

void write_atomically(const std::filesystem::path& file, std::string_view text) {
  report::StagedFile staged(file);
  staged.stream() << text;
  staged.commit();
}

SweepFolder::SweepFolder(const std::filesystem::path& path) : name_(path) {
  if (path.empty()) scenario::refuse("--out needs the name of a folder");
  path_ = absolute(path);
}

std::vector<std::filesystem::path> SweepFolder::own_paths() const {
  return {manifest_file(), results_file(), seeds_file(), runs_folder(), slurm_folder()};
}

void SweepFolder::refuse_clashes(const std::filesystem::path& report,
                                 std::span<const std::filesystem::path> inputs) const {
  std::vector<std::filesystem::path> outputs = own_paths();
  outputs.push_back(lock_file());
  if (!report.empty()) outputs.push_back(report);
  report::refuse_clashes(outputs, inputs);

  if (!report.empty() && report::is_within(path_, report))
    scenario::refuse("cannot write {}: the sweep needs it as a folder, for --out {}", report.string(), name_);
  std::vector<std::filesystem::path> files(inputs.begin(), inputs.end());
  if (!report.empty()) files.push_back(report);
  for (const std::filesystem::path& folder : {runs_folder(), slurm_folder()}) {
    for (const std::filesystem::path& file : files) {
      if (!report::is_within(file, folder)) continue;
      scenario::refuse("{} is inside {}, which holds only the sweep's own files; choose another place for it",
                       file.string(), (name_ / folder.filename()).string());
    }
  }
}

Sweep SweepFolder::stored_sweep() const {
  if (!exists(manifest_file())) scenario::refuse("{} holds no sweep; start one with --vary key=a,b,c", name_);
  return sweep_in_manifest(scenario::read_text_file(manifest_file()), manifest_file());
}

void SweepFolder::claim(const Sweep& sweep) {
  std::error_code error;
  is_new_ = create_directories(path_, error);
  if (error) scenario::refuse("cannot create the folder {}: {}", name_, error.message());
  for (const std::filesystem::path& own : own_paths()) {
    if (exists(own) && !exists(manifest_file()))
      scenario::refuse("{} holds no sweep, and its {} would be overwritten; give another --out", name_,
                       own.filename().string());
  }
  lock(F_WRLCK, owner_lock_byte, 2);
  if (exists(manifest_file())) refuse_different_sweep(sweep);
  write_atomically(manifest_file(), manifest_text(sweep));
  create_directory(runs_folder());
  for (const std::filesystem::path& own : own_paths()) remove_stale_temporary_files(path_, own.filename());
  remove_stale_temporary_files(runs_folder(), "");
  lock(F_UNLCK, worker_lock_byte, 1);
}

void SweepFolder::join(const Sweep& sweep) {
  lock(F_RDLCK, worker_lock_byte, 1);
  refuse_different_sweep(sweep);
}

// POSIX record locks are released however the process ends, are not inherited by children, and work over NFS.
void SweepFolder::lock(short type, off_t first_byte, off_t bytes) {
  if (!lock_) lock_.reset(std::fopen(lock_file().c_str(), "a+e"));
  if (!lock_) scenario::refuse("cannot write in {}: {}", name_, std::strerror(errno));
  struct flock range{.l_type = type, .l_whence = SEEK_SET, .l_start = first_byte, .l_len = bytes};
  // A worker blocks, because the owner holds the workers' byte only briefly, while it prepares the folder.
  const bool refused = fcntl(fileno(lock_.get()), type == F_RDLCK ? F_SETLKW : F_SETLK, &range) != 0;
  // Some cluster file systems do not support locks. Continuing is safe, because records are written
  // atomically and do not depend on the writer.
  if (refused && (errno == EACCES || errno == EAGAIN))
    scenario::refuse("another sweep is using {}; wait for it to end, or give another --out", name_);
}

void SweepFolder::refuse_different_sweep(const Sweep& sweep) const {
  const Sweep stored = stored_sweep();
  // A manifest without the exact bytes can be compared only with the UTF-8 form of this sweep.
  const std::string difference = first_difference(stored, has_only_utf8(stored) ? as_utf8(sweep) : sweep);
  if (!difference.empty())
    scenario::refuse("{} holds a different sweep: {}; give another --out, or remove it", name_, difference);
}

void SweepFolder::discard() {
  for (const std::filesystem::path& own : own_paths()) remove_all(own);
  remove(lock_file());
  std::error_code not_empty;
  if (is_new_) remove(path_, not_empty);
}

std::filesystem::path SweepFolder::record_file(std::size_t run) const {
  return runs_folder() / fmt::format("{}.json", run);
}

void SweepFolder::save(std::size_t run, std::string_view record) const {
  write_atomically(record_file(run), record);
}

scenario::Value SweepFolder::load(std::size_t run) const {
  scenario::Value record = report::from_json(bytes_of(record_file(run)));
  if (!record.text("status").empty()) return record;
  return failure_record(sweep_status::missing, "it has not finished; run the sweep again");
}

bool SweepFolder::is_done(std::size_t run) const {
  const std::string status = load(run).text("status");
  return status != sweep_status::missing && status != sweep_status::crashed &&
         status != sweep_status::timed_out;
}

void SweepFolder::forget(std::size_t run) const { remove(record_file(run)); }

std::size_t SweepFolder::count_records() const {
  return std::ranges::count_if(std::filesystem::directory_iterator(runs_folder()),
                               [](const auto& entry) { return entry.path().extension() == ".json"; });
}

}  // namespace lightloom::explore
