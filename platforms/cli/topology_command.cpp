#include <iostream>
#include <list>

#include "lightloom/platforms/cli/commands.hpp"
#include "lightloom/platforms/report/files/staged_file.hpp"
#include "lightloom/platforms/report/json_report.hpp"
#include "lightloom/platforms/report/topology/network_drawings.hpp"
#include "lightloom/platforms/report/topology/topology_report.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/scenario/topology_source.hpp"

namespace lightloom::cli {
namespace {

struct TopologyOptions {
  std::string source;
  bool json = false;
  std::string svg;
  std::string edges;
  scenario::LinkAttribute attribute;
};

int describe_topology(const TopologyOptions& options, const scenario::Registry& /*registry*/) {
  std::vector<std::filesystem::path> inputs;
  const topology::Topology topology = scenario::load_topology(
      options.source, [&](const std::string& path) { return inputs.emplace_back(path); }, options.attribute);

  std::vector<std::filesystem::path> outputs{options.svg, options.edges};
  std::erase(outputs, "");
  report::refuse_clashes(outputs, inputs);
  std::list<report::StagedFile> files;
  if (!options.edges.empty()) scenario::write_edge_list(files.emplace_back(options.edges).stream(), topology);
  if (!options.svg.empty()) files.emplace_back(options.svg).stream() << report::to_svg(topology);
  for (report::StagedFile& file : files) file.close();
  for (report::StagedFile& file : files) file.commit();

  const report::TopologyReport metrics(topology);
  std::cout << (options.json ? report::to_json(metrics.fields()) : metrics.text());
  return exit_ok;
}

}  // namespace

void add_topology_command(Commands& all) {
  auto [command, options] = all.add("topology", "Measure and draw a topology", describe_topology);
  command
      .add_option("topology", options.source,
                  "A name such as torus:4x4, or an .edges, .csv, .graphml, .dot or .anynet file")
      ->required();
  command.add_flag("--json", options.json, "Print the metrics as JSON");
  command.add_option("--svg", options.svg, "Write an SVG drawing");
  command.add_option("--edges", options.edges, "Write an edge list");
  command.add_option("--link-attribute", options.attribute.name,
                     "The attribute that holds each link's length or latency");
  command
      .add_option("--link-unit", options.attribute.unit, "The unit of that attribute, or of a third column")
      ->check(CLI::IsMember(scenario::split(scenario::link_units, " ")));
}

}  // namespace lightloom::cli
