// Reads DOT with Graphviz's gvpr. It has the same parser as dot, but computes no layout and so never opens
// the images or fonts that a graph names.
#include <algorithm>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/graphviz.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/scenario/text_decoder.hpp"
#include "lightloom/platforms/scenario/topology_builder.hpp"
#include "lightloom/platforms/scenario/topology_files.hpp"

namespace lightloom::scenario {
namespace {

/// Prints the first graph as records: each node (n) followed by the values (v) and heads (e) of its edges,
/// then the charset (c). A carriage return ends each record, because decode_text leaves none in the graph's
/// text.
constexpr const char* gvpr_script = R"(
  N { printf("n%s\r", $.name); }
  E {
    if (ARGC > 0 && hasAttr($, ARGV[0])) printf("v%s\r", aget($, ARGV[0]));
    printf("e%s\r", $.head.name);
  }
  END_G { printf("c%s\r", aget($G, "charset")); exit(0); })";

using DotRecords = std::vector<std::string>;

/// Returns the error message in gvpr's standard error, which may also hold warnings. Empty if there is none.
std::string gvpr_error(const std::string& errors) {
  constexpr std::string_view error_line = "\nError: ";
  constexpr std::string_view stream_name = "<stdin>: ";
  std::string text = "\n" + errors;
  const std::size_t start = text.find(error_line);
  if (start == std::string::npos) return "";
  text.erase(0, start + error_line.size());
  if (text.starts_with(stream_name)) text.erase(0, stream_name.size());
  return std::string(trimmed(text));
}

DotRecords parse_dot(const std::string& text, const std::string& file, const std::string& attribute) {
  // -n stops gvpr from parsing the second graph before it has printed the first.
  std::vector<std::string> command{"gvpr", "-n", "-q", gvpr_script};
  // gvpr splits this argument at spaces that are outside quotation marks.
  if (!attribute.empty()) command.insert(command.begin() + 1, {"-a", '"' + attribute + '"'});
  const GraphvizResult result = run_graphviz(command, text, file);
  // After some errors, gvpr still prints the part of the graph that it has read, and exits with status 0.
  const std::string error = gvpr_error(result.errors);
  if (error.find(" in line ") != std::string::npos) refuse("{} is not a DOT graph: {}", file, error);
  DotRecords records = split(result.output, "\r");
  const bool succeeded = result.succeeded && error.empty();
  if (succeeded && records.empty()) refuse("{} is not a DOT graph: it is empty", file);
  if (!succeeded || !records.back().starts_with('c')) {
    refuse("{}: Graphviz's program gvpr failed: {:.200}", file,
           result.errors.empty() ? "it gave no reason" : trimmed(result.errors));
  }
  return records;
}

std::ptrdiff_t count_dot_nodes(const DotRecords& records) {
  return std::ranges::count_if(records, [](const std::string& record) { return record.starts_with('n'); });
}

/// DOT declares its encoding inside the graph, so a file that is not ASCII is parsed twice.
DotRecords parse_dot_in_its_charset(const std::filesystem::path& path, const std::string& attribute) {
  const std::string file = path.string();
  const std::string bytes = read_file_bytes(path);
  // Every byte is a character in Latin-1, so distinct names stay distinct.
  DotRecords records = parse_dot(decode_text(bytes, file, "ISO-8859-1"), file, attribute);
  if (is_plain_ascii(bytes)) return records;

  const std::string charset = records.back().size() > 1 ? records.back().substr(1) : "UTF-8";
  const std::ptrdiff_t nodes = count_dot_nodes(records);
  records = parse_dot(decode_text(bytes, file, charset), file, attribute);
  if (count_dot_nodes(records) != nodes) {
    refuse(
        "{} has node names that are not valid {:.40}, and so cannot be distinguished; save it as UTF-8, or "
        "declare its encoding, as in charset=latin1",
        file, charset);
  }
  return records;
}

}  // namespace

topology::Topology read_dot(const std::filesystem::path& file) { return read_dot(file, {}); }

topology::Topology read_dot(const std::filesystem::path& file, const LinkAttribute& attribute) {
  TopologyBuilder builder(file, attribute);
  topology::Router tail = 0;
  topology::LinkProperties properties;
  for (const std::string& record : parse_dot_in_its_charset(file, attribute.name)) {
    if (record.starts_with('n')) tail = builder.node(record.substr(1));
    if (record.starts_with('v')) properties = builder.properties_from(record.substr(1), 0);
    if (record.starts_with('e'))
      builder.link(tail, builder.node(record.substr(1)), 0, std::exchange(properties, {}));
  }
  return builder.finish();
}

}  // namespace lightloom::scenario
