#include <optional>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/text_decoder.hpp"
#include "lightloom/platforms/scenario/topology_builder.hpp"
#include "lightloom/platforms/scenario/topology_files.hpp"
#include "lightloom/platforms/scenario/xml_elements.hpp"

namespace lightloom::scenario {
namespace {

/// Drops elements of other XML namespaces, and the children of <data> and <default>, which may be any XML.
std::vector<XmlElement> graphml_structure(std::vector<XmlElement> elements) {
  const std::string root_namespace = elements.front().namespace_uri;
  std::vector<XmlElement> structure;
  std::optional<std::size_t> skipped_depth;
  for (XmlElement& element : elements) {
    if (skipped_depth && element.depth > *skipped_depth) continue;
    const std::string& uri = element.namespace_uri;
    const bool is_graphml =
        uri.empty() || uri == root_namespace || uri.starts_with("http://graphml.graphdrawing.org/xmlns");
    const bool is_opaque = !is_graphml || element.name == "data" || element.name == "default";
    skipped_depth = is_opaque ? std::optional(element.depth) : std::nullopt;
    if (is_graphml) structure.push_back(std::move(element));
  }
  return structure;
}

bool has_xml_attribute(const XmlElement& element, const std::string& name, const std::string& value) {
  const auto found = element.attributes.find(name);
  return found != element.attributes.end() && found->second == value;
}

/// Finds the edges' values of one attribute, which a <key> declares.
class EdgeValues {
 public:
  EdgeValues(const std::vector<XmlElement>& elements, const std::string& name) : end_(elements.end()) {
    for (auto key = elements.begin(); key != end_ && !name.empty(); ++key) {
      const bool is_for_edges = !key->attributes.contains("for") || has_xml_attribute(*key, "for", "edge") ||
                                has_xml_attribute(*key, "for", "all");
      const bool is_named = has_xml_attribute(*key, "attr.name", name) || has_xml_attribute(*key, "id", name);
      if (key->name != "key" || !is_for_edges || !is_named || !key->attributes.contains("id")) continue;
      // NetworkX writes one key for each type that an attribute's values have.
      keys_.push_back(key->attributes.at("id"));
      for (auto child = key + 1; child != end_ && child->depth > key->depth; ++child) {
        if (child->name == "default") default_ = child->text;
      }
    }
  }

  std::string_view of(std::vector<XmlElement>::const_iterator edge) const {
    for (auto child = edge + 1; child != end_ && child->depth > edge->depth; ++child) {
      const auto is_its_key = [&](const std::string& key) { return has_xml_attribute(*child, "key", key); };
      if (std::ranges::any_of(keys_, is_its_key)) return child->text;
    }
    return default_;
  }

 private:
  std::vector<XmlElement>::const_iterator end_;
  std::vector<std::string> keys_;
  std::string default_;
};

}  // namespace

topology::Topology read_graphml(const std::filesystem::path& file) { return read_graphml(file, {}); }

topology::Topology read_graphml(const std::filesystem::path& file, const LinkAttribute& attribute) {
  const std::vector<XmlElement> elements = graphml_structure(read_xml_elements(file));
  const auto required = [&](const XmlElement& element, const std::string& name) {
    if (!element.attributes.contains(name))
      refuse("{}:{}: this <{}> has no {}", file.string(), element.line, element.name, name);
    return element.attributes.at(name);
  };

  TopologyBuilder builder(file, attribute);
  int graphs = 0;
  for (const XmlElement& element : elements) {
    if (element.name == "hyperedge" || (element.name == "graph" && ++graphs > 1)) {
      refuse("{}:{}: a topology is one <graph> of nodes and edges, without this <{}>", file.string(),
             element.line, element.name);
    }
    if (element.name != "node") continue;
    const std::string id = required(element, "id");
    if (builder.has_node(id))
      refuse("{}:{}: two nodes are named \"{}\"{}", file.string(), element.line, id, encoding_advice(id));
    builder.node(id);
  }
  const EdgeValues values(elements, attribute.name);
  for (auto edge = elements.begin(); edge != elements.end(); ++edge) {
    const XmlElement& element = *edge;
    if (element.name != "edge") continue;
    const auto end = [&](const std::string& which) {
      const std::string id = required(element, which);
      if (!builder.has_node(id)) refuse("{}:{}: no <node> is named \"{}\"", file.string(), element.line, id);
      return builder.node(id);
    };
    const topology::Router source = end("source");
    builder.link(source, end("target"), element.line, builder.properties_from(values.of(edge), element.line));
  }
  return builder.finish();
}

}  // namespace lightloom::scenario
