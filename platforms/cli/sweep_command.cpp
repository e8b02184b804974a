#include <algorithm>
#include <csignal>
#include <iostream>
#include <list>
#include <optional>

#include "lightloom/platforms/cli/commands.hpp"
#include "lightloom/platforms/explore/slurm.hpp"
#include "lightloom/platforms/explore/sweep_run.hpp"
#include "lightloom/platforms/explore/sweep_runner.hpp"
#include "lightloom/platforms/explore/sweep_values.hpp"
#include "lightloom/platforms/explore/sweep_views.hpp"
#include "lightloom/platforms/explore/sweep_warnings.hpp"
#include "lightloom/platforms/report/files/staged_file.hpp"
#include "lightloom/platforms/report/html/pages.hpp"
#include "lightloom/platforms/report/json_report.hpp"
#include "lightloom/platforms/scenario/spelling.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/systems/yield_figures.hpp"

namespace lightloom::cli {
namespace {

struct SweepOptions {
  struct Varied {
    std::string text;
    bool is_paired = false;
  };

  explore::Sweep sweep;  ///< Holds the options that need no further parsing.
  std::vector<Varied> varied;
  std::vector<std::string> trailing_arguments;
  std::optional<std::string> samples;
  std::string out;
  std::size_t jobs = 0;
  bool on_slurm = false;
  explore::SlurmOptions slurm;
  bool prints_commands = false;
  bool only_gathers = false;
  std::vector<std::size_t> only_runs;
  std::vector<std::string> goals;
  std::vector<std::string> shown;
  std::string report;
  bool json = false;

  bool defines_sweep() const { return !varied.empty() || sweep.seeds > 1 || sweep.seeks_saturation; }
};

explore::Sweep requested_sweep(const SweepOptions& options, const scenario::Registry& registry) {
  explore::Sweep sweep = options.sweep;
  std::ranges::copy(options.trailing_arguments, std::back_inserter(sweep.arguments));
  if (options.samples) sweep.arguments.push_back(systems::samples_assignment(*options.samples));
  sweep.version = LIGHTLOOM_VERSION;
  sweep.directory = std::filesystem::current_path();
  sweep.command = {program_name(), "sweep"};
  std::ranges::copy(sweep.arguments, std::back_inserter(sweep.command));
  const std::vector<scenario::Key> keys = registry.all_keys();
  for (const auto& [text, is_paired] : options.varied) {
    explore::add_varied_key(sweep, text, is_paired, keys);
    sweep.command.insert(sweep.command.end(), {is_paired ? "--with" : "--vary", text});
  }
  if (sweep.seeds > 1) sweep.command.insert(sweep.command.end(), {"--seeds", std::to_string(sweep.seeds)});
  if (sweep.budgets_only) sweep.command.emplace_back("--budget");
  if (sweep.seeks_saturation) sweep.command.emplace_back("--saturation");
  return sweep;
}

class SweepCommand {
 public:
  SweepCommand(const SweepOptions& options, const scenario::Registry& registry)
      : options_(options),
        folder_(options.out),
        goals_(options.goals.begin(), options.goals.end()),
        report_(options.report.empty() ? "" : std::filesystem::absolute(options.report)) {
    if (options.defines_sweep()) {
      sweep_ = scenarios_.emplace(registry, requested_sweep(options, registry)).sweep();
      return;
    }
    if (!options.sweep.arguments.empty() || options.sweep.budgets_only || options.samples)
      scenario::refuse("a sweep needs something to vary: give --vary key=a,b,c, --seeds or --saturation");
    sweep_ = folder_.stored_sweep();
    if (options.only_gathers) return;
    std::filesystem::current_path(sweep_.directory);
    sweep_.version = LIGHTLOOM_VERSION;
    if (options.sweep.timeout_s > 0) sweep_.timeout_s = options.sweep.timeout_s;
    sweep_ = scenarios_.emplace(registry, sweep_).sweep();
  }

  int run() {
    if (!options_.only_runs.empty()) return run_selected();
    claim_outputs();
    if (options_.prints_commands) return print_commands();
    if (options_.on_slurm) {
      explore::SlurmOptions slurm = options_.slurm;
      slurm.tasks_at_once = options_.jobs;
      explore::run_on_slurm(sweep_, folder_, slurm);
    } else if (!options_.only_gathers) {
      explore::run_locally(*scenarios_, folder_, explore::pending_runs(sweep_, folder_), jobs());
    }
    return gather();
  }

 private:
  std::size_t jobs() const { return options_.jobs > 0 ? options_.jobs : explore::usable_cores(); }

  /// A run's outcome goes in its record, so a job scheduler sees a failure only if the record cannot be
  /// saved.
  int run_selected() {
    for (const std::size_t run : options_.only_runs) {
      if (run >= sweep_.runs()) scenario::refuse("--run {}: the runs are 0 to {}", run, sweep_.runs() - 1);
    }
    folder_.join(sweep_);
    std::vector<std::size_t> runs = options_.only_runs;
    std::erase_if(runs, [this](std::size_t run) { return folder_.is_done(run); });
    explore::run_locally(*scenarios_, folder_, runs, jobs());
    return exit_ok;
  }

  /// Called before the first run, so that a mistake is reported before hours are spent running or queueing.
  void claim_outputs() {
    folder_.refuse_clashes(report_, scenarios_ ? scenarios_->inputs() : explore::recorded_inputs(sweep_));
    if (options_.prints_commands && explore::worker_command(folder_).find('\n') != std::string::npos)
      scenario::refuse(
          "--commands prints one command per line, so the folder's path cannot contain a line break");
    if (options_.on_slurm || options_.prints_commands) {
      std::size_t point = 0;
      while (point < sweep_.points() && !explore::validation_error(*scenarios_, point).empty()) ++point;
      if (point == sweep_.points()) refuse_as_invalid(explore::validation_error(*scenarios_, 0));
    }
    // A report may go in the folder, which need not exist yet.
    const bool is_inside =
        (report_.parent_path() / "").lexically_normal() == (folder_.path() / "").lexically_normal();
    if (!report_.empty() && !is_inside && !is_fifo(report_)) const report::StagedFile trial(report_);
    folder_.claim(sweep_);
  }

  [[noreturn]] static void refuse_as_invalid(const std::string& first_reason) {
    scenario::refuse("no point is valid; at the first, {}", first_reason);
  }

  int print_commands() const {
    const std::string worker = explore::worker_command(folder_);
    for (const std::size_t run : explore::pending_runs(sweep_, folder_))
      std::cout << worker << " --run " << run << '\n';
    return exit_ok;
  }

  int gather() {
    explore::SweepWarnings gathered(sweep_);
    explore::SweepTable table = explore::tabulate_runs(sweep_, [&](std::size_t run) {
      scenario::Value record = folder_.load(run);
      gathered.add(run, record);
      return record;
    });
    std::size_t invalid = 0;
    std::size_t passed = 0;
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      invalid += table.status(row) == explore::sweep_status::invalid ? 1 : 0;
      passed += explore::is_passing_status(table.status(row)) ? 1 : 0;
    }
    if (invalid == sweep_.runs()) {
      folder_.discard();  // Otherwise the folder would reject the corrected command.
      refuse_as_invalid(table.reason(0));
    }

    std::list<report::StagedFile> files;
    if (sweep_.seeds > 1) {
      explore::write_csv(files.emplace_back(folder_.seeds_file()).stream(), table);
      table = explore::average_seeds(table, sweep_.seeds);
    }
    for (explore::ParetoGoal& goal : goals_)
      goal.field = scenario::declared_spelling(goal.field, table.columns);
    std::vector<std::string> shown = options_.shown;
    for (std::string& field : shown)
      field = scenario::declared_spelling(scenario::lower_case(field), table.columns);
    if (!goals_.empty()) explore::mark_front(table, goals_);
    explore::write_csv(files.emplace_back(folder_.results_file()).stream(), table);
    const std::vector<std::string> warnings = gathered.sentences();
    const std::string text = explore::sweep_text(table, goals_, shown, warnings);
    const scenario::Value fields = explore::sweep_fields(sweep_, std::move(table), goals_, warnings);
    if (!report_.empty()) files.emplace_back(report_).stream() << report::sweep_page(fields);
    for (report::StagedFile& file : files) file.close();
    for (report::StagedFile& file : files) file.commit();

    const std::filesystem::path results = options_.out / folder_.results_file().filename();
    std::cout << (options_.json ? report::to_json(fields)
                                : fmt::format("{}Every field is in {}\n", text, results.string()));
    return passed == sweep_.runs() ? exit_ok : exit_check_failed;
  }

  const SweepOptions& options_;
  explore::SweepFolder folder_;
  std::vector<explore::ParetoGoal> goals_;
  std::filesystem::path report_;
  explore::Sweep sweep_;
  std::optional<explore::SweepScenarios> scenarios_;  ///< Gathering needs none of the input files.
};

int run_sweep(const SweepOptions& options, const scenario::Registry& registry) {
  try {
    return SweepCommand(options, registry).run();
  } catch (const explore::Interrupted& interrupted) {
    std::cerr << "lightloom: stopped; the finished runs are saved, and the same command resumes\n";
    std::raise(interrupted.signal);
    return 128 + interrupted.signal;
  }
}

void add_point_options(CLI::App& command, SweepOptions& options) {
  command.add_option("scenario", options.sweep.arguments,
                     "A TOML file, and key=value settings that override it");
  const auto vary = [&options](const CLI::results_t& texts) {
    // One --vary may have several lists after it, and the scenario may follow those.
    for (const std::string& text : texts) {
      const bool is_list = text.find(',') != std::string::npos || text.find("..") != std::string::npos;
      if (&text == texts.data() || (is_list && scenario::is_assignment(text))) {
        options.varied.push_back({text, false});
      } else {
        options.trailing_arguments.push_back(text);
      }
    }
    return true;
  };
  const auto pair = [&options](const std::string& text) { options.varied.push_back({text, true}); };
  // Both options are handled as they are parsed, because --with pairs with the key that precedes it.
  command
      .add_option("--vary", vary, "Vary a key over a list or range: a,b,c, 1..8, 0.1..0.5:0.1 or 2..256:x2")
      ->type_name("KEY=VALUES")
      ->expected(1, -1)
      ->allow_extra_args()
      ->trigger_on_parse();
  command.add_option_function<std::string>("--with", pair, "Vary a key in step with the preceding key")
      ->type_name("KEY=VALUES")
      ->trigger_on_parse();
  CLI::Option* budget = command.add_flag("--budget", options.sweep.budgets_only,
                                         "Compute link budgets only, without simulating");
  command.add_option("--samples", options.samples, "Estimate each point's yield from this many samples")
      ->type_name("N");
  command
      .add_option("--seeds", options.sweep.seeds,
                  "Run each point with this many seeds, for confidence intervals")
      ->check(CLI::Range(std::size_t{1}, explore::max_sweep_runs))
      ->excludes(budget);
  command.add_flag("--saturation", options.sweep.seeks_saturation, "Search for each point's saturation load")
      ->excludes(budget);
}

/// Returns the options that produce no results table.
std::vector<CLI::Option*> add_running_options(CLI::App& command, SweepOptions& options) {
  command.add_option("--out", options.out, "Output folder; given alone, it resumes the sweep stored there")
      ->required();
  command
      .add_option("--jobs", options.jobs, "Parallel runs (default: one per core), or parallel Slurm tasks")
      ->check(CLI::Range(1, 4096));
  add_timeout_option(command, options.sweep.timeout_s, "Abort a run after this many seconds");
  CLI::Option* slurm =
      command.add_flag("--slurm", options.on_slurm, "Run as a Slurm job array, and wait for it");
  command.add_option("--sbatch", options.slurm.sbatch, "An option for sbatch, as in --sbatch=--time=30")
      ->allow_extra_args(false)
      ->needs(slurm);
  command.add_option("--tasks", options.slurm.max_tasks, "Maximum tasks in the job array (default: 1000)")
      ->check(CLI::Range(std::size_t{1}, explore::max_sweep_runs))
      ->needs(slurm);
  CLI::Option* commands = command
                              .add_flag("--commands", options.prints_commands,
                                        "Print each run's shell command without running it")
                              ->excludes(slurm);
  CLI::Option* runs =
      command.add_option("--run", options.only_runs, "Execute only the runs with these numbers")
          ->excludes(slurm, commands);
  command.add_flag("--gather", options.only_gathers, "Tabulate the finished runs without starting others")
      ->excludes(slurm, commands, runs);
  return {commands, runs};
}

}  // namespace

void add_sweep_command(Commands& all) {
  auto [command, options] = all.add("sweep", "Run a scenario over lists and ranges of its keys", run_sweep);
  add_point_options(command, options);
  const std::vector<CLI::Option*> without_results = add_running_options(command, options);
  for (CLI::Option* view :
       {command
            .add_option("--pareto", options.goals,
                        "Mark the Pareto front, as in min:time_ns,max:budget.margin_db")
            ->delimiter(',')
            ->allow_extra_args(false),
        command.add_option("--show", options.shown, "The fields to print, as in slots,time_ns")
            ->delimiter(',')
            ->allow_extra_args(false),
        command.add_option("--report", options.report, "Write an HTML page"),
        command.add_flag("--json", options.json, "Print the table as JSON")}) {
    for (CLI::Option* other : without_results) view->excludes(other);
  }
}

}  // namespace lightloom::cli
