#include <algorithm>
#include <iostream>

#include "lightloom/platforms/cli/commands.hpp"
#include "lightloom/platforms/explore/comparison.hpp"
#include "lightloom/platforms/explore/run_together.hpp"
#include "lightloom/platforms/report/files/staged_file.hpp"
#include "lightloom/platforms/report/html/pages.hpp"
#include "lightloom/platforms/report/json_report.hpp"
#include "lightloom/platforms/report/text/comparison_report.hpp"

namespace lightloom::cli {
namespace {

struct CompareOptions {
  std::vector<std::string> arguments;
  bool json = false;
  std::string report;
};

int compare_scenarios(const CompareOptions& options, const scenario::Registry& registry) {
  explore::Comparison comparison = explore::plan_comparison(registry, options.arguments);

  // Open every output first, so that a bad path is reported before any time is spent simulating.
  std::vector<std::filesystem::path> inputs;
  std::vector<std::filesystem::path> outputs;
  for (const systems::RunPlan& plan : comparison.plans) {
    inputs.insert(inputs.end(), plan.inputs.begin(), plan.inputs.end());
    if (plan.output) outputs.push_back(*plan.output);
  }
  if (!options.report.empty()) outputs.emplace_back(options.report);
  report::refuse_clashes(outputs, inputs);
  std::map<std::size_t, report::StagedFile> data_files;
  for (std::size_t run = 0; run < comparison.plans.size(); ++run) {
    if (const auto& output = comparison.plans[run].output) data_files.try_emplace(run, *output);
  }
  std::optional<report::StagedFile> page;
  scenario::Value::List designs;
  if (!options.report.empty()) {
    page.emplace(options.report);
    std::ranges::transform(comparison.plans, std::back_inserter(designs), report::design_views);
  }

  const std::vector<scenario::Result> results = explore::run_together(std::move(comparison.plans));
  const scenario::Value fields = explore::fields_of(comparison, results);

  std::erase_if(data_files, [&results](const auto& entry) { return !results[entry.first].output; });
  for (auto& [run, file] : data_files) {
    scenario::write_data_table(file.stream(), *results[run].output);
    file.close();
  }
  if (page) {
    page->stream() << report::comparison_page(fields, designs);
    page->close();
    page->commit();
  }
  for (auto& [run, file] : data_files) file.commit();

  std::cout << (options.json ? report::to_json(fields) : report::comparison_text(fields));
  for (std::size_t run = 0; options.json && run < results.size(); ++run) {
    for (const std::string& failure : results[run].failures)
      std::cerr << "lightloom: " << comparison.names[run] << ": " << failure << '\n';
  }
  return std::ranges::all_of(results, &scenario::Result::passed) ? exit_ok : exit_check_failed;
}

}  // namespace

void add_compare_command(Commands& all) {
  auto [command, options] =
      all.add("compare", "Run several scenarios and compare their results", compare_scenarios);
  command.add_option("scenarios", options.arguments,
                     "TOML files, and key=value settings for every scenario that uses the key");
  command.add_flag("--json", options.json, "Print every run's result as JSON");
  command.add_option("--report", options.report, "Write an HTML page with charts");
}

}  // namespace lightloom::cli
