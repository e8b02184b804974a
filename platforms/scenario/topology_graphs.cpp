// The graph languages: GraphML, parsed by Expat, and DOT, parsed by Graphviz.
#include <cstdlib>
#include <memory>
#include <optional>

#include <cgraph.h>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/scenario/text_decoder.hpp"
#include "lightloom/platforms/scenario/topology_builder.hpp"
#include "lightloom/platforms/scenario/topology_files.hpp"
#include "lightloom/platforms/scenario/xml_elements.hpp"

namespace lightloom::scenario {
namespace {

/// Leaves out other vocabularies, and the content of <data> and <default>, which may be any XML.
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

using DotGraph = std::unique_ptr<Agraph_t, int (*)(Agraph_t*)>;

DotGraph parse_dot(const std::string& text, const std::string& file) {
  agseterr(AGMAX);  // Keeps the parser's messages for aglasterr.
  agreseterrors();
  agreadline(1);
  DotGraph graph(agmemread(text.c_str()), agclose);
  if (!graph || agerrors() > AGWARN) {
    const std::unique_ptr<char, void (*)(void*)> error(aglasterr(), std::free);
    refuse("{} is not a DOT graph: {}", file, error ? trimmed(error.get()) : "it is empty");
  }
  // The scanner keeps the rest of the graph's last line, and would read it as the start of the next text.
  while (Agraph_t* later_graph = agmemread("")) agclose(later_graph);
  return graph;
}

/// DOT declares its encoding inside the graph, so a file that is not ASCII is parsed twice.
DotGraph parse_dot_in_its_charset(const std::filesystem::path& path) {
  const std::string file = path.string();
  const std::string bytes = read_file_bytes(path);
  // Every byte is a character in Latin-1, so this keeps different names apart.
  DotGraph graph = parse_dot(decode_text(bytes, file, "ISO-8859-1"), file);
  if (is_plain_ascii(bytes)) return graph;

  const char* declared = agget(graph.get(), std::string("charset").data());
  const std::string charset = declared != nullptr && *declared != '\0' ? declared : "UTF-8";
  const int nodes = agnnodes(graph.get());
  graph.reset();
  graph = parse_dot(decode_text(bytes, file, charset), file);
  if (agnnodes(graph.get()) != nodes) {
    refuse(
        "{} has node names that are not valid {:.40}, and so cannot be told apart; save it as UTF-8, or "
        "declare its encoding, as in charset=latin1",
        file, charset);
  }
  return graph;
}

}  // namespace

topology::Topology read_graphml(const std::filesystem::path& file) {
  const std::vector<XmlElement> elements = graphml_structure(read_xml_elements(file));
  const auto attribute = [&](const XmlElement& element, const std::string& name) {
    if (!element.attributes.contains(name))
      refuse("{}:{}: this <{}> has no {}", file.string(), element.line, element.name, name);
    return element.attributes.at(name);
  };

  TopologyBuilder draft(file);
  int graphs = 0;
  for (const XmlElement& element : elements) {
    if (element.name == "hyperedge" || (element.name == "graph" && ++graphs > 1)) {
      refuse("{}:{}: a topology is one <graph> of nodes and edges, without this <{}>", file.string(),
             element.line, element.name);
    }
    if (element.name != "node") continue;
    const std::string id = attribute(element, "id");
    if (draft.has_node(id))
      refuse("{}:{}: two nodes are named \"{}\"{}", file.string(), element.line, id, encoding_advice(id));
    draft.node(id);
  }
  for (const XmlElement& element : elements) {
    if (element.name != "edge") continue;
    const auto end = [&](const std::string& which) {
      const std::string id = attribute(element, which);
      if (!draft.has_node(id)) refuse("{}:{}: no <node> is named \"{}\"", file.string(), element.line, id);
      return draft.node(id);
    };
    const topology::Router source = end("source");
    draft.link(source, end("target"), element.line);
  }
  return draft.finish();
}

topology::Topology read_dot(const std::filesystem::path& file) {
  const DotGraph graph = parse_dot_in_its_charset(file);
  TopologyBuilder draft(file);
  for (Agnode_t* node = agfstnode(graph.get()); node != nullptr; node = agnxtnode(graph.get(), node)) {
    const topology::Router from = draft.node(agnameof(node));
    for (Agedge_t* edge = agfstout(graph.get(), node); edge != nullptr; edge = agnxtout(graph.get(), edge))
      draft.link(from, draft.node(agnameof(aghead(edge))), 0);
  }
  return draft.finish();
}

}  // namespace lightloom::scenario
