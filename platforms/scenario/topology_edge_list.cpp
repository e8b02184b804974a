#include <algorithm>

#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/scenario/text_lines.hpp"
#include "lightloom/platforms/scenario/topology_builder.hpp"

namespace lightloom::scenario {
namespace {

/// Whether a line is a header, such as "source target", or a title. A line of two words, one of them a
/// number, is a mistyped link instead.
bool is_edge_list_heading(const std::vector<std::string>& words) {
  const auto is_number = [](const std::string& word) {
    return parse_number(word) || starts_with_spreadsheet_error(word);
  };
  return std::ranges::none_of(words, is_number) || (words.size() > 2 && !is_number(words[0]));
}

/// NetworkX writes a link's attributes after it, as in {'length': 5}.
std::string_view value_in_braces(std::string_view line, const std::string& name) {
  line.remove_prefix(std::min(line.size(), line.find('{')));
  for (const char quote : {'\'', '"'}) {
    const std::string key = quote + name + quote + ':';
    if (const std::size_t start = line.find(key); start != std::string_view::npos) {
      line.remove_prefix(start + key.size());
      return line.substr(0, line.find_first_of(",}"));
    }
  }
  return {};
}

}  // namespace

topology::Topology read_edge_list(const std::filesystem::path& file) { return read_edge_list(file, {}); }

topology::Topology read_edge_list(const std::filesystem::path& file, const LinkAttribute& attribute) {
  TopologyBuilder builder(file, attribute);
  TextLines lines(file);
  std::vector<std::string> heading;
  bool started = false;
  while (const std::optional<std::string_view> text = lines.next()) {
    std::vector<std::string> words = split_words(without_comment(*text, "%{"), ",;\"");
    if (words.empty()) continue;
    if (!started && is_edge_list_heading(words)) {
      heading = std::move(words);
      continue;
    }
    started = true;
    if (words.size() != 2 && words.size() != 3) {
      lines.reject(
          "a line must have the two node numbers of one link, and may add its length or latency, not "
          "\"{:.40}\"",
          trimmed(*text));
    }
    if (words.size() == 3 && heading.size() > 2 && attribute.name.empty()) {
      builder.name_values(joined(std::span(heading).subspan(2), " "));
      heading.clear();
    }
    const std::string_view value = words.size() == 3 ? words[2] : value_in_braces(*text, attribute.name);
    const topology::Router from = node_number(words[0], lines);
    const topology::Router to = node_number(words[1], lines);
    builder.link(from, to, lines.number(), builder.properties_from(value, lines.number()));
  }
  if (!started) refuse("{} has no links; a line must have two node numbers, from 0", file.string());
  return builder.finish();
}

void write_edge_list(std::ostream& stream, const topology::Topology& topology) {
  using topology::LinkProperties;
  const std::vector<LinkProperties>& all = topology.link_properties;
  const auto any_link = [&all](auto has) { return std::ranges::any_of(all, has); };
  const bool lengths = any_link([](const LinkProperties& link) { return link.length_m.has_value(); });
  const bool times =
      !lengths && any_link([](const LinkProperties& link) { return link.latency_ns.has_value(); });
  const bool cycles = !lengths && !times && !all.empty() &&
                      !any_link([](const LinkProperties& link) { return link.cycles[0] != link.cycles[1]; });
  if (lengths || times || cycles)
    stream << "source target " << (lengths ? "length_m" : times ? "latency_ns" : "latency_cycles") << '\n';
  for (std::size_t index = 0; index < topology.links.size(); ++index) {
    const LinkProperties link = topology.properties_of(index);
    std::optional<double> value = lengths ? link.length_m : link.latency_ns;
    if (cycles && link.cycles[0] > 0) value = link.cycles[0];
    stream << topology.links[index].low << ' ' << topology.links[index].high
           << (value ? fmt::format(" {}\n", *value) : "\n");
  }
}

}  // namespace lightloom::scenario
