#include "lightloom/platforms/scenario/xml_elements.hpp"

#include <memory>
#include <string_view>
#include <utility>

#include <expat.h>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/scenario/text_decoder.hpp"

namespace lightloom::scenario {
namespace {

using ExpatParser = std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)>;

constexpr char namespace_separator = '\n';

/// Expat decodes only four encodings, so it is used here just to read the declaration, and ICU does the
/// decoding.
std::string declared_xml_encoding(std::string_view bytes) {
  constexpr std::size_t declaration_bytes = 1024;
  std::string declared = "UTF-8";
  const ExpatParser parser(XML_ParserCreate(nullptr), XML_ParserFree);
  XML_SetUserData(parser.get(), &declared);
  XML_SetXmlDeclHandler(parser.get(), [](void* result, const char* /*version*/, const char* encoding, int) {
    // Real UTF-16 has a byte-order mark, which takes priority. Some writers declare UTF-16 but write UTF-8.
    if (encoding != nullptr && lower_case(encoding) != "utf-16")
      *static_cast<std::string*>(result) = encoding;
  });
  bytes = bytes.substr(0, declaration_bytes);
  XML_Parse(parser.get(), bytes.data(), static_cast<int>(bytes.size()), XML_FALSE);
  return declared;
}

struct XmlParse {
  ExpatParser parser;
  std::vector<XmlElement> elements;
  std::size_t depth = 0;

  XML_Error run(std::string_view text) {
    XML_SetUserData(parser.get(), this);
    XML_SetElementHandler(parser.get(), start_element,
                          [](void* self, const char* /*name*/) { --static_cast<XmlParse*>(self)->depth; });
    XML_SetCharacterDataHandler(parser.get(), add_text);
    XML_Parse(parser.get(), text.data(), static_cast<int>(text.size()), XML_TRUE);
    return XML_GetErrorCode(parser.get());
  }

  static void add_text(void* self, const char* text, int length) {
    XmlParse& parse = *static_cast<XmlParse*>(self);
    if (parse.elements.back().depth + 1 == parse.depth)
      parse.elements.back().text.append(text, static_cast<std::size_t>(length));
  }

  static void start_element(void* self, const char* expanded_name, const char** attributes) {
    XmlParse& parse = *static_cast<XmlParse*>(self);
    XmlElement element{
        .name = expanded_name, .depth = parse.depth++, .line = XML_GetCurrentLineNumber(parse.parser.get())};
    if (const std::size_t end = element.name.rfind(namespace_separator); end != std::string::npos) {
      element.namespace_uri = element.name.substr(0, end);
      element.name.erase(0, end + 1);
    }
    for (; *attributes != nullptr; attributes += 2) element.attributes[attributes[0]] = attributes[1];
    parse.elements.push_back(std::move(element));
  }
};

}  // namespace

std::vector<XmlElement> read_xml_elements(const std::filesystem::path& file) {
  std::string text = read_file_bytes(file);
  text = decode_text(text, file.string(), is_plain_ascii(text) ? "UTF-8" : declared_xml_encoding(text));

  XmlParse parse{{XML_ParserCreateNS("UTF-8", namespace_separator), XML_ParserFree}};
  XML_Error error = parse.run(text);
  // XML without namespaces allows a colon in any name, as in <y:Shape> with no xmlns:y.
  if (error == XML_ERROR_UNBOUND_PREFIX) {
    parse = {{XML_ParserCreate("UTF-8"), XML_ParserFree}};
    error = parse.run(text);
  }
  if (error != XML_ERROR_NONE) {
    refuse("{}:{}: this is not XML: {}", file.string(), XML_GetCurrentLineNumber(parse.parser.get()),
           XML_ErrorString(error));
  }
  return std::move(parse.elements);
}

}  // namespace lightloom::scenario
