// The graph languages: GraphML, parsed by Expat, and DOT, parsed by Graphviz.
#include <cstdlib>
#include <memory>

#include <cgraph.h>
#include <expat.h>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/scenario/topology_draft.hpp"
#include "lightloom/platforms/scenario/topology_files.hpp"

namespace lightloom::scenario {
namespace {

struct XmlElement {
  std::string name;
  std::size_t line = 0;
  std::map<std::string, std::string> attributes;
};

std::vector<XmlElement> xml_elements(const std::filesystem::path& file) {
  const std::string text = read_text_file(file);
  struct Parse {
    std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser{XML_ParserCreate("UTF-8"), XML_ParserFree};
    std::vector<XmlElement> elements;
  } parse;
  XML_Parser parser = parse.parser.get();
  XML_SetUserData(parser, &parse);
  XML_SetStartElementHandler(parser, [](void* data, const char* name, const char** attributes) {
    Parse& so_far = *static_cast<Parse*>(data);
    XmlElement element{name, XML_GetCurrentLineNumber(so_far.parser.get())};
    for (; *attributes != nullptr; attributes += 2) element.attributes[attributes[0]] = attributes[1];
    so_far.elements.push_back(std::move(element));
  });
  if (XML_Parse(parser, text.data(), static_cast<int>(text.size()), XML_TRUE) != XML_STATUS_OK) {
    refuse("{}:{}: this is not XML: {}", file.string(), XML_GetCurrentLineNumber(parser),
           XML_ErrorString(XML_GetErrorCode(parser)));
  }
  return std::move(parse.elements);
}

}  // namespace

topology::Topology read_graphml(const std::filesystem::path& file) {
  const std::vector<XmlElement> elements = xml_elements(file);
  const auto attribute = [&](const XmlElement& element, const std::string& name) {
    if (!element.attributes.contains(name))
      refuse("{}:{}: this <{}> has no {}", file.string(), element.line, element.name, name);
    return element.attributes.at(name);
  };

  TopologyDraft draft(file);
  int graphs = 0;
  for (const XmlElement& element : elements) {
    if (element.name == "hyperedge" || (element.name == "graph" && ++graphs > 1)) {
      refuse("{}:{}: a topology is one <graph> of nodes and edges, without this <{}>", file.string(),
             element.line, element.name);
    }
    if (element.name != "node") continue;
    const std::string id = attribute(element, "id");
    if (draft.has_node(id)) refuse("{}:{}: two nodes are named \"{}\"", file.string(), element.line, id);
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
  const std::string text = read_text_file(file);
  agseterr(AGMAX);  // Keeps the parser's messages for aglasterr.
  agreseterrors();
  agreadline(1);
  const std::unique_ptr<Agraph_t, int (*)(Agraph_t*)> graph(agmemread(text.c_str()), agclose);
  if (!graph || agerrors() > AGWARN) {
    const std::unique_ptr<char, void (*)(void*)> error(aglasterr(), std::free);
    refuse("{} is not a DOT graph: {}", file.string(), error ? trimmed(error.get()) : "it is empty");
  }

  TopologyDraft draft(file);
  for (Agnode_t* node = agfstnode(graph.get()); node != nullptr; node = agnxtnode(graph.get(), node)) {
    const topology::Router from = draft.node(agnameof(node));
    for (Agedge_t* edge = agfstout(graph.get(), node); edge != nullptr; edge = agnxtout(graph.get(), edge))
      draft.link(from, draft.node(agnameof(aghead(edge))), 0);
  }
  return draft.finish();
}

}  // namespace lightloom::scenario
