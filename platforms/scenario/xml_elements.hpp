#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace lightloom::scenario {

struct XmlElement {
  std::string namespace_uri;  ///< Empty if the element is in no namespace.
  std::string name;           ///< Without its prefix.
  std::size_t depth = 0;      ///< 0 for the root.
  std::size_t line = 0;
  std::map<std::string, std::string> attributes;
  std::string text;  ///< What comes before its first child.
};

/// The elements of an XML file in document order, decoded as its byte-order mark or its declaration says.
std::vector<XmlElement> read_xml_elements(const std::filesystem::path& file);

}  // namespace lightloom::scenario
