#include "lightloom/platforms/scenario/topology_source.hpp"

#include <array>
#include <charconv>

#include "lightloom/models/topology/generators.hpp"
#include "lightloom/platforms/scenario/phase.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::scenario {
namespace {

constexpr Key link_attribute_key =
    Key::text("fabric.link_attribute", "",
              "With a topology file: the attribute that holds each link's length or latency");
constexpr Key link_unit_key = Key::choice(
    "fabric.link_unit", "auto", link_units,
    "With a link attribute or a third column: its unit; auto reads the end of its name, as in length_km");

using TopologyNumbers = std::vector<std::uint32_t>;

struct TopologyGenerator {
  std::string_view family;
  std::string_view example;
  std::size_t numbers;  ///< How many numbers the name takes; 0 allows any count.
  topology::Topology (*make)(const TopologyNumbers&);
};

constexpr std::array<TopologyGenerator, 8> topology_generators{{
    {"mesh", "8x8", 0, topology::mesh},
    {"torus", "4x4x4", 0, topology::torus},
    {"hypercube", "6", 1, [](const TopologyNumbers& n) { return topology::hypercube(n[0]); }},
    {"fat-tree", "4", 1, [](const TopologyNumbers& n) { return topology::fat_tree(n[0]); }},
    {"dragonfly", "2x4x2", 3,
     [](const TopologyNumbers& n) { return topology::dragonfly({n[0], n[1], n[2]}); }},
    {"dragonfly-plus", "4", 1, [](const TopologyNumbers& n) { return topology::dragonfly_plus(n[0]); }},
    {"crossbar", "64", 1, [](const TopologyNumbers& n) { return topology::crossbar(n[0]); }},
    {"leaf-spine", "8x4x8", 3,
     [](const TopologyNumbers& n) { return topology::leaf_spine(n[0], n[1], n[2]); }},
}};

/// Each format has one of the two readers.
struct TopologyFormat {
  std::string_view extension;
  topology::Topology (*read_with_attribute)(const std::filesystem::path&, const LinkAttribute&) = nullptr;
  topology::Topology (*read)(const std::filesystem::path&) = nullptr;
};

constexpr std::array<TopologyFormat, 6> topology_formats{{{".edges", read_edge_list},
                                                          {".csv", nullptr, read_adjacency_matrix},
                                                          {".graphml", read_graphml},
                                                          {".dot", read_dot},
                                                          {".gv", read_dot},
                                                          {".anynet", nullptr, read_anynet}}};

const TopologyFormat* format_of(const std::string& source) {
  const std::string extension = lower_case(std::filesystem::path(source).extension().string());
  const auto* format = std::ranges::find(topology_formats, extension, &TopologyFormat::extension);
  return format == topology_formats.end() ? nullptr : format;
}

bool has_link_attributes(const std::string& source) {
  return format_of(source) != nullptr && format_of(source)->read_with_attribute != nullptr;
}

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

topology::Topology load_topology(const std::string& source, const PathResolver& resolve,
                                 const LinkAttribute& attribute) {
  if (!attribute.name.empty() && !has_link_attributes(source))
    refuse("{} has no attributes; only .edges, .graphml and DOT files have them", source);
  const Phase phase("reading the topology");
  const TopologyFormat* format = format_of(source);
  if (format == nullptr) return generate_topology(source);
  const std::filesystem::path file = resolve ? resolve(source) : std::filesystem::path(source);
  topology::Topology topology =
      format->read != nullptr ? format->read(file) : format->read_with_attribute(file, attribute);
  topology.name = source;
  return topology;
}

topology::Topology load_topology(Scenario& scenario, const Key& key, const std::string& source) {
  LinkAttribute attribute;
  if (has_link_attributes(source)) {
    if (scenario.given(link_attribute_key)) {
      attribute.name = scenario.text(link_attribute_key);
      if (attribute.name.empty()) scenario.reject(link_attribute_key, "it must name an attribute");
    }
    if (scenario.given(link_unit_key)) attribute.unit = scenario.choice(link_unit_key);
  }
  try {
    topology::Topology topology = load_topology(
        source, [&](const std::string& path) { return scenario.input_named_in(key, path); }, attribute);
    topology::require_connected(topology);
    if (attribute.unit != "auto" && topology.link_properties.empty())
      refuse("its links have no values for {}; name them with {}", link_unit_key.name,
             link_attribute_key.name);
    return topology;
  } catch (const BadInput& error) {
    scenario.reject(key, error.what());
  }
}

std::vector<Key> topology_file_keys() { return {link_attribute_key, link_unit_key}; }

}  // namespace lightloom::scenario
