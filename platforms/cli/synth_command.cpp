#include <iostream>

#include "lightloom/platforms/cli/commands.hpp"
#include "lightloom/platforms/report/files/staged_file.hpp"
#include "lightloom/platforms/report/json_report.hpp"
#include "lightloom/platforms/report/topology/network_drawings.hpp"
#include "lightloom/platforms/scenario/phase.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/scenario/topology_source.hpp"

namespace lightloom::cli {
namespace {

struct SynthOptions {
  std::vector<std::string> sources;
  std::string radix;
  std::string method = "best";
  std::uint32_t max_passes = 2;
  bool relabel = false;
  bool json = false;
  std::string svg;
};

std::uint32_t radix_from(const std::string& text) {
  constexpr std::uint32_t max_radix = 65536;
  const long double number = scenario::parse_number(text).value_or(0);
  if (number < 2 || number > max_radix || number != static_cast<std::uint32_t>(number))
    scenario::refuse("--radix {}: it must be a whole number from 2 to {}", text, max_radix);
  return static_cast<std::uint32_t>(number);
}

int synthesise_switches(const SynthOptions& options, const scenario::Registry& /*registry*/) {
  const std::uint32_t radix = radix_from(options.radix);
  report::Synthesis synthesis;
  std::vector<topology::Topology>& topologies = synthesis.topologies;
  std::vector<std::filesystem::path> inputs;
  for (const std::string& source : options.sources)
    topologies.push_back(
        scenario::load_topology(source, [&](const std::string& path) { return inputs.emplace_back(path); }));
  std::optional<report::StagedFile> drawing;
  if (!options.svg.empty()) {
    report::refuse_clashes(std::vector<std::filesystem::path>{options.svg}, inputs);
    report::require_drawable(topologies);
    drawing.emplace(options.svg);
  }

  if (options.relabel) {
    const scenario::Phase phase("renumbering the nodes");
    synthesis.numberings = topology::closest_numberings(topologies);
    for (std::size_t index = 0; index < topologies.size(); ++index)
      topologies[index] = topology::renumbered(topologies[index], synthesis.numberings[index]);
  }
  if (scenario::Phase phase("planning the switches"); options.method == "thesis") {
    planning::ThesisPlan found = planning::synthesise_by_thesis(topologies, radix);
    synthesis.plan = std::move(found.plan);
    synthesis.thesis = found.counts;
  } else {
    synthesis.plan = planning::synthesise(topologies, radix, options.max_passes, phase.callback());
  }

  const scenario::Phase phase("writing the results");
  if (drawing) {
    drawing->stream() << report::to_svg(synthesis);
    drawing->commit();
  }
  std::cout << (options.json ? report::to_json(report::fields_of(synthesis)) : report::to_text(synthesis));
  return exit_ok;
}

}  // namespace

void add_synth_command(Commands& all) {
  auto [command, options] = all.add(
      "synth", "Plan the crosspoint switches that change one topology into others", synthesise_switches);
  command.add_option("topologies", options.sources, "Two or more topologies on the same nodes")->required();
  command.add_option("--radix", options.radix, "Ports on each side of a switch")
      ->type_name("INT")
      ->required();
  command
      .add_option("--method", options.method, "best: alternating trails; thesis: the thesis's enumeration")
      ->check(CLI::IsMember({"best", "thesis"}));
  command.add_option("--max-passes", options.max_passes, "The most switches that one link may pass through")
      ->check(CLI::Range(1, 1000));
  command.add_flag("--relabel", options.relabel, "Renumber nodes so that fewer links change");
  command.add_flag("--json", options.json, "Print the plan as JSON");
  command.add_option("--svg", options.svg, "Write an SVG drawing of the system and each switch");
}

}  // namespace lightloom::cli
