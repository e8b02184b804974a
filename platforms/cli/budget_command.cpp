#include <iostream>

#include "lightloom/platforms/cli/commands.hpp"
#include "lightloom/platforms/report/json_report.hpp"
#include "lightloom/platforms/report/text/budget_report.hpp"
#include "lightloom/platforms/systems/budget.hpp"

namespace lightloom::cli {
namespace {

struct BudgetOptions {
  std::vector<std::string> arguments;
  bool json = false;
};

int print_budget(const BudgetOptions& options, const scenario::Registry& registry) {
  const scenario::Result result =
      systems::budget_of(registry, scenario::Settings::from_arguments(options.arguments));
  std::cout << (options.json ? report::to_json(result) : report::budget_text(result));
  if (options.json) {
    for (const std::string& failure : result.failures) std::cerr << "lightloom: " << failure << '\n';
  }
  return result.passed() ? exit_ok : exit_check_failed;
}

}  // namespace

void add_budget_command(Commands& all) {
  auto [command, options] =
      all.add("budget", "Check that the optical paths close, without simulating", print_budget);
  command.add_option("scenario", options.arguments, "A TOML file, and key=value settings that override it");
  command.add_flag("--json", options.json, "Print the result as JSON");
}

}  // namespace lightloom::cli
