#include "lightloom/platforms/scenario/topology_source.hpp"

#include <array>
#include <charconv>

#include "lightloom/models/topology/generators.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/scenario/topology_files.hpp"

namespace lightloom::scenario {
namespace {

using TopologyNumbers = std::vector<std::uint32_t>;

struct TopologyGenerator {
  std::string_view family;
  std::string_view example;
  std::size_t numbers;  ///< How many numbers the name takes; 0 allows any count.
  topology::Topology (*make)(const TopologyNumbers&);
};

constexpr std::array<TopologyGenerator, 6> topology_generators{{
    {"mesh", "8x8", 0, topology::mesh},
    {"torus", "4x4x4", 0, topology::torus},
    {"hypercube", "6", 1, [](const TopologyNumbers& n) { return topology::hypercube(n[0]); }},
    {"fat-tree", "4", 1, [](const TopologyNumbers& n) { return topology::fat_tree(n[0]); }},
    {"dragonfly", "2x4x2", 3,
     [](const TopologyNumbers& n) { return topology::dragonfly({n[0], n[1], n[2]}); }},
    {"dragonfly-plus", "4", 1, [](const TopologyNumbers& n) { return topology::dragonfly_plus(n[0]); }},
}};

struct TopologyFormat {
  std::string_view extension;
  topology::Topology (*read)(const std::filesystem::path&);
};

constexpr std::array<TopologyFormat, 5> topology_formats{{{".edges", read_edge_list},
                                                          {".csv", read_adjacency_matrix},
                                                          {".graphml", read_graphml},
                                                          {".dot", read_dot},
                                                          {".gv", read_dot}}};

/// Parses whole numbers separated by "x", as in "4x4". Returns an empty list for any other text.
TopologyNumbers parse_dimensions(std::string_view text) {
  TopologyNumbers numbers;
  for (const char* at = text.begin();; ++at) {
    const auto [end, error] = std::from_chars(at, text.end(), numbers.emplace_back());
    if (error != std::errc() || (end != text.end() && *end != 'x')) return {};
    if (end == text.end()) return numbers;
    at = end;
  }
}

topology::Topology generate_topology(const std::string& source) {
  const std::string text = lower_case(trimmed(source));
  const std::string family = text.substr(0, text.find(':'));
  std::vector<std::string> examples;
  for (const TopologyGenerator& generator : topology_generators) {
    examples.push_back(fmt::format("{}:{}", generator.family, generator.example));
    if (generator.family != family) continue;
    const TopologyNumbers numbers = parse_dimensions(text.substr(std::min(family.size() + 1, text.size())));
    if (numbers.empty() || (generator.numbers != 0 && numbers.size() != generator.numbers))
      refuse("{}: write its size in whole numbers, as in {}", source, examples.back());
    return generator.make(numbers);
  }
  std::vector<std::string> extensions;
  extensions.reserve(topology_formats.size());
  for (const TopologyFormat& format : topology_formats) extensions.emplace_back(format.extension);
  refuse("{} is not a topology; write one like {}, or name a file that ends in {}", source, joined(examples),
         joined(extensions));
}

}  // namespace

topology::Topology load_topology(const std::string& source, const PathResolver& resolve) {
  const std::string extension = lower_case(std::filesystem::path(source).extension().string());
  const auto format = std::ranges::find(topology_formats, extension, &TopologyFormat::extension);
  if (format == topology_formats.end()) return generate_topology(source);
  topology::Topology topology = format->read(resolve ? resolve(source) : std::filesystem::path(source));
  topology.name = source;
  return topology;
}

topology::Topology load_topology(Scenario& scenario, const Key& key, const std::string& source) {
  try {
    topology::Topology topology =
        load_topology(source, [&](const std::string& path) { return scenario.input_named_in(key, path); });
    topology::require_connected(topology);
    return topology;
  } catch (const BadInput& error) {
    scenario.reject(key, error.what());
  }
}

}  // namespace lightloom::scenario
