
#include "lightloom/platforms/cli/commands.hpp"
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
  return print_result(result, options.json, report::budget_text);
}

}  // namespace

void add_budget_command(Commands& all) {
  auto [command, options] =
      all.add("budget", "Check the optical link budgets, without simulating", print_budget);
  command.add_option("scenario", options.arguments, "A TOML file, and key=value settings that override it");
  command.add_flag("--json", options.json, "Print the result as JSON");
}

}  // namespace lightloom::cli
