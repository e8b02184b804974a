#include <algorithm>
#include <cctype>
#include <optional>
#include <utility>

#include "lightloom/platforms/scenario/data_table.hpp"
#include "lightloom/platforms/scenario/text.hpp"
#include "lightloom/platforms/scenario/text_lines.hpp"
#include "lightloom/platforms/workloads/collectives/destinations.hpp"
#include "lightloom/platforms/workloads/size_only/placement.hpp"

namespace lightloom::workloads {
namespace {

/// A single column has no ranks to check, so a lost row or column would silently move every rank.
void refuse_doubtful_column(const std::filesystem::path& file, const std::string& heading) {
  const std::vector<std::string> names = scenario::split(heading, ",;\t\"");
  if (std::ranges::any_of(names, [](const std::string& name) { return scenario::trimmed(name) == "rank"; }))
    scenario::refuse("{} has a column of ranks in its header, but only one column of numbers", file.string());
  if (!heading.empty() && std::isdigit(static_cast<unsigned char>(heading.back())) != 0) {
    scenario::refuse(
        "{}: \"{:.40}\" may be a title or rank 0's node; correct it, or put the header node below it",
        file.string(), heading);
  }
}

/// An empty line is only spacing, but a script writes a missing value as "".
void refuse_missing_node(const std::filesystem::path& file) {
  if (!std::filesystem::is_regular_file(file)) return;
  scenario::TextLines lines(file);
  std::size_t empty_line = 0;
  while (const std::optional<std::string_view> line = lines.next()) {
    const std::vector<std::string> words = scenario::split_words(*line, ",;\"");
    if (*line == R"("")" && empty_line == 0) empty_line = lines.number();
    if (words.empty()) continue;
    if (empty_line > 0 && scenario::parse_number(words.front()))
      scenario::refuse("{}:{}: this rank has no node; give it one, or remove the row", file.string(),
                       empty_line);
    empty_line = 0;
  }
}

/// Only a column of remarks is ignored, because a column under any other heading may hold the ranks.
std::vector<bool> note_columns(std::span<const std::string> header) {
  if (std::ranges::count(header, "node", scenario::lower_case) == 0) return {};
  std::vector<bool> is_note(header.size());
  std::transform(header.begin(), header.end(), is_note.begin(), scenario::is_note_heading);
  return is_note;
}

}  // namespace

Placement read_placement(const std::filesystem::path& file, core::NodeId nodes) {
  const scenario::DataTable table =
      scenario::read_data_table(file, {.bits = 32, .fraction_bits = 0}, note_columns);
  const std::size_t ranks = table.rows();
  if (table.columns > 2) {
    scenario::refuse("{}: this row has {} values, but a placement has a node, or a rank and its node",
                     row_location(file, 0, ranks), table.columns);
  }
  const std::string heading = scenario::lower_case(table.heading);
  if (table.columns == 1) {
    refuse_doubtful_column(file, heading);
    refuse_missing_node(file);
  }
  const bool node_is_first = table.columns == 1 || (heading.find("rank") != std::string::npos &&
                                                    heading.find("node") < heading.find("rank"));
  Placement placement{file.filename().string(), std::vector<core::NodeId>(ranks, nodes)};
  std::vector<std::optional<std::size_t>> rank_on(nodes);
  for (std::size_t row = 0; row < ranks; ++row) {
    const std::span<const std::int32_t> values = table.rows(row, 1);
    const std::int64_t node = node_is_first ? values.front() : values.back();
    const std::int64_t rank =
        table.columns == 1 ? static_cast<std::int64_t>(row) : values[node_is_first ? 1 : 0];
    const auto reject = [&](const std::string& why) {
      scenario::refuse("{}: {}", row_location(file, row, ranks), why);
    };
    if (rank < 0 || std::cmp_greater_equal(rank, ranks))
      reject(fmt::format("there is no rank {}: a file of {} rows has ranks 0 to {}", rank, ranks, ranks - 1));
    if (placement.nodes[rank] != nodes) reject(fmt::format("rank {} is listed twice", rank));
    if (node < 0 || node >= nodes)
      reject(fmt::format("rank {} is on node {}, but the nodes are 0 to {}", rank, node, nodes - 1));
    if (rank_on[node]) reject(fmt::format("ranks {} and {} are both on node {}", *rank_on[node], rank, node));
    rank_on[node] = rank;
    placement.nodes[rank] = static_cast<core::NodeId>(node);
  }
  return placement;
}

}  // namespace lightloom::workloads
