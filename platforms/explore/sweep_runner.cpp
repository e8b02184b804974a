#include "lightloom/platforms/explore/sweep_runner.hpp"

#include <algorithm>
#include <cctype>

#include <boost/algorithm/string/replace.hpp>

#include "lightloom/platforms/explore/progress_bar.hpp"
#include "lightloom/platforms/explore/sweep_run.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::explore {
namespace {

std::string shell_word(const std::string& word) {
  const bool is_plain = !word.empty() && std::ranges::all_of(word, [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-./").find(static_cast<char>(letter)) != std::string_view::npos;
  });
  return is_plain ? word : "'" + boost::algorithm::replace_all_copy(word, "'", "'\\''") + "'";
}

}  // namespace

std::vector<std::size_t> pending_runs(const Sweep& sweep, const SweepFolder& folder) {
  std::vector<std::size_t> runs;
  for (std::size_t run = 0; run < sweep.runs(); ++run) {
    if (!folder.is_done(run)) runs.push_back(run);
  }
  return runs;
}

void run_locally(const SweepScenarios& scenarios, const SweepFolder& folder, std::vector<std::size_t> runs,
                 std::size_t jobs) {
  const Sweep& sweep = scenarios.sweep();
  std::size_t done = sweep.runs() - runs.size();
  ProgressBar progress(done, sweep.runs());
  ProcessPool pool;
  // Start from the last run. Value lists usually rise in size or load, and a long run that started last would
  // leave the other cores idle.
  const auto fill_pool = [&] {
    for (; !runs.empty() && pool.running() < jobs; runs.pop_back())
      pool.start(runs.back(), [&] { return record_of_run(scenarios, runs.back()); }, sweep.timeout_s);
  };
  for (fill_pool(); pool.running() > 0; fill_pool()) {
    if (std::optional<ProcessPool::Ending> ending = pool.next_ending()) {
      const std::size_t run = ending->tag;
      scenarios.refuse_changed_inputs(run / sweep.seeds);
      folder.save(run, record_from(std::move(*ending)));
      ++done;
    }
    progress.show(done);
  }
}

std::string shell_line(const std::vector<std::string>& words) {
  std::vector<std::string> quoted(words.size());
  std::ranges::transform(words, quoted.begin(), shell_word);
  return scenario::joined(quoted, " ");
}

std::string worker_command(const SweepFolder& folder) {
  return shell_line({std::filesystem::read_symlink("/proc/self/exe"), "sweep", "--out", folder.path()});
}

}  // namespace lightloom::explore
