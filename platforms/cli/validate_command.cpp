#include <algorithm>
#include <iostream>

#include "lightloom/platforms/cli/commands.hpp"
#include "lightloom/platforms/explore/blocked_signals.hpp"
#include "lightloom/platforms/report/json_report.hpp"
#include "lightloom/platforms/validation/validation.hpp"

namespace lightloom::cli {
namespace {

struct ValidateOptions {
  std::vector<std::string> sources;
  bool json = false;
};

int validate_sources(const ValidateOptions& options, const scenario::Registry& registry) {
  std::vector<validation::Source> sources = validation::published_sources();
  std::erase_if(sources, [&](const validation::Source& source) {
    return !options.sources.empty() && std::ranges::count(options.sources, source.name) == 0;
  });
  scenario::Value fields;
  try {
    fields = validation::validate(registry, sources);
  } catch (const explore::Interrupted& interrupted) {
    std::raise(interrupted.signal);
    return 128 + interrupted.signal;
  }
  std::cout << (options.json ? report::to_json(fields) : validation::validation_text(fields));
  return fields.number("failed") == 0 ? exit_ok : exit_check_failed;
}

}  // namespace

void add_validate_command(Commands& all) {
  auto [command, options] = all.add(
      "validate", "Check the models against published figures and other references", validate_sources);
  std::vector<std::string> names;
  for (const validation::Source& source : validation::published_sources()) names.push_back(source.name);
  command.add_option("sources", options.sources, "Check only these sources")->check(CLI::IsMember(names));
  command.add_flag("--json", options.json, "Print every case as JSON");
}

}  // namespace lightloom::cli
