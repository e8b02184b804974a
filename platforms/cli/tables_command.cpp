#include <algorithm>
#include <array>
#include <cctype>
#include <iostream>

#include "lightloom/kernels/comm/table_runner.hpp"
#include "lightloom/platforms/cli/commands.hpp"
#include "lightloom/platforms/systems/run_plan.hpp"

namespace lightloom::cli {
namespace {

struct TablesOptions {
  std::vector<std::string> arguments;
  std::string name = "schedule";
};

bool is_c_identifier(const std::string& name) {
  return !name.empty() && std::isalpha(static_cast<unsigned char>(name.front())) != 0 &&
         std::ranges::all_of(name, [](unsigned char each) { return std::isalnum(each) != 0 || each == '_'; });
}

void print_c_steps(const std::string& array, const std::vector<hal::Step>& steps) {
  constexpr std::array actions{"TAKE_STORE", "TAKE_ADD", "COPY", "ADD", "SEND", "LISTEN"};
  std::cout << fmt::format("\nstatic const struct lightloom_step {}[] = {{\n", array);
  for (const hal::Step& step : steps) {
    std::cout << fmt::format("    {{{}, {}, {}, {}, {}, {}, LIGHTLOOM_ACTION_{}, 0}},\n", step.slot,
                             step.cell, step.operand, step.tag, step.channel, step.words,
                             actions.at(static_cast<std::size_t>(step.action)));
  }
  std::cout << "};\n";
}

int print_c_tables(const TablesOptions& options, const scenario::Registry& registry) {
  const std::string& name = options.name;
  if (!is_c_identifier(name))
    scenario::refuse("--name {}: it must be a letter, and then letters, digits and underscores", name);
  const systems::RunPlan plan =
      systems::plan_run(registry, scenario::Settings::from_arguments(options.arguments));
  const std::string run = fmt::format("{} ({}) on {}", plan.resolved.text("workload.kind"),
                                      plan.workload->algorithm(), plan.fabric->title());
  if (plan.schedule() == nullptr)
    scenario::refuse("{} uses the message service, and has no schedule tables", run);
  const planning::Schedule& schedule = plan.schedule()->schedule;
  // The job of every scheduled kernel begins with its table.
  const comm::Table table = plan.kernels()->load(0).view().job<comm::Table>();

  std::string upper = name;
  std::ranges::transform(name, upper.begin(),
                         [](char each) { return static_cast<char>(std::toupper(each)); });
  std::cout << fmt::format(
      "/* The schedule of {1}, from `lightloom tables`.\n"
      "   A step is slot, cell, operand, tag, channel, words, action, 0. */\n"
      "#ifndef {0}_TABLES_H\n#define {0}_TABLES_H\n\n"
      "#include \"lightloom/kernels/hal/nic_registers.h\"\n\n"
      "#define {0}_NODES {2}\n#define {0}_SLOTS {3}\n#define {0}_CELLS {4}\n#define {0}_WORD_BYTES {5}\n",
      upper, run, schedule.nodes(), schedule.slots(), std::max(schedule.cells(), table.cells.count),
      table.word_bytes);
  std::string index;
  for (core::NodeId node = 0; node < schedule.nodes(); ++node) {
    const std::vector<hal::Step>& steps = schedule.table(node);
    // C has no empty arrays.
    const std::string array = steps.empty() ? "0" : fmt::format("{}_node_{}", name, node);
    if (!steps.empty()) print_c_steps(array, steps);
    index += fmt::format("    {{{}, {}}},\n", array, steps.size());
  }
  std::cout << fmt::format(
      "\nstatic const struct lightloom_table {}_tables[{}_NODES] = {{\n{}}};\n\n#endif\n", name, upper,
      index);
  return exit_ok;
}

}  // namespace

void add_tables_command(Commands& all) {
  auto [command, options] =
      all.add("tables", "Print a scenario's schedule tables as a C header", print_c_tables);
  command.add_option("scenario", options.arguments, "A TOML file, and key=value settings that override it");
  command.add_option("--name", options.name, "Prefix of the C identifiers")->capture_default_str();
}

}  // namespace lightloom::cli
