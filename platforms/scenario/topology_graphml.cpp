#include <optional>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/text_decoder.hpp"
#include "lightloom/platforms/scenario/topology_builder.hpp"
#include "lightloom/platforms/scenario/topology_files.hpp"
#include "lightloom/platforms/scenario/xml_elements.hpp"

namespace lightloom::scenario {
namespace {

/// Drops elements of other XML namespaces, and the content of <data> and <default>, which may be any XML.
std::vector<XmlElement> graphml_structure(std::vector<XmlElement> elements) {
  const std::string root_namespace = elements.front().namespace_uri;
  std::vector<XmlElement> structure;
  std::optional<std::size_t> skipped_depth;
  for (XmlElement& element : elements) {
    if (skipped_depth && element.depth > *skipped_depth) continue;
    const std::string& uri = element.namespace_uri;
    const bool is_graphml =
        uri.empty() || uri == root_namespace || uri.starts_with("http://graphml.graphdrawing.org/xmlns");
    if (is_graphml && element.name != "data" && element.name != "default") {
      skipped_depth.reset();
      structure.push_back(std::move(element));
    } else {
      skipped_depth = element.depth;
    }
  }
  return structure;
}

}  // namespace

topology::Topology read_graphml(const std::filesystem::path& file) {
  const std::vector<XmlElement> elements = graphml_structure(read_xml_elements(file));
  const auto attribute = [&](const XmlElement& element, const std::string& name) {
    if (!element.attributes.contains(name))
      refuse("{}:{}: this <{}> has no {}", file.string(), element.line, element.name, name);
    return element.attributes.at(name);
  };

  TopologyBuilder builder(file);
  int graphs = 0;
  for (const XmlElement& element : elements) {
    if (element.name == "hyperedge" || (element.name == "graph" && ++graphs > 1)) {
      refuse("{}:{}: a topology is one <graph> of nodes and edges, without this <{}>", file.string(),
             element.line, element.name);
    }
    if (element.name != "node") continue;
    const std::string id = attribute(element, "id");
    if (builder.has_node(id))
      refuse("{}:{}: two nodes are named \"{}\"{}", file.string(), element.line, id, encoding_advice(id));
    builder.node(id);
  }
  for (const XmlElement& element : elements) {
    if (element.name != "edge") continue;
    const auto end = [&](const std::string& which) {
      const std::string id = attribute(element, which);
      if (!builder.has_node(id)) refuse("{}:{}: no <node> is named \"{}\"", file.string(), element.line, id);
      return builder.node(id);
    };
    const topology::Router source = end("source");
    builder.link(source, end("target"), element.line);
  }
  return builder.finish();
}

}  // namespace lightloom::scenario
