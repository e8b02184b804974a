#include "lightloom/platforms/workloads/collectives/destinations.hpp"

#include <numeric>
#include <optional>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/csv_file.hpp"
#include "lightloom/platforms/scenario/data_table.hpp"

namespace lightloom::workloads {

// Headings come first, so the data is the file's last `rows` rows.
std::string row_location(const std::filesystem::path& file, std::size_t row, std::size_t rows) {
  std::vector<std::size_t> lines;
  if (std::filesystem::is_regular_file(file))
    scenario::read_csv_file(file, [&lines](const scenario::CsvRow& each) { lines.push_back(each.line); });
  if (lines.size() < rows) return file.string();
  return fmt::format("{}:{}", file.string(), lines[lines.size() - rows + row]);
}

std::vector<core::NodeId> read_destinations(const std::filesystem::path& file, core::NodeId nodes) {
  const scenario::DataTable table = scenario::read_data_table(file, {.bits = 32, .fraction_bits = 0});
  if (table.columns != 1) {
    scenario::refuse("{}: this row has {} values, but a permutation has one per row: that node's destination",
                     row_location(file, 0, table.rows()), table.columns);
  }
  if (table.rows() != nodes) {
    scenario::refuse("{} has {} rows, but a permutation of {} nodes has one per node", file.string(),
                     table.rows(), nodes);
  }
  std::vector<std::optional<core::NodeId>> source_of(nodes);
  for (core::NodeId node = 0; node < nodes; ++node) {
    const std::int32_t destination = table.words[node];
    if (destination < 0 || static_cast<core::NodeId>(destination) >= nodes) {
      scenario::refuse("{}: not a permutation: node {} sends to {}, but the nodes are 0 to {}",
                       row_location(file, node, nodes), node, destination, nodes - 1);
    }
    if (source_of[destination]) {
      scenario::refuse("{}: not a permutation: nodes {} and {} both send to node {}",
                       row_location(file, node, nodes), *source_of[destination], node, destination);
    }
    source_of[destination] = node;
  }
  return {table.words.begin(), table.words.end()};
}

std::vector<core::NodeId> random_destinations(core::Random& random, core::NodeId nodes) {
  std::vector<core::NodeId> destinations(nodes);
  std::iota(destinations.begin(), destinations.end(), 0);
  for (std::size_t count = nodes; count > 1; --count)
    std::swap(destinations[count - 1], destinations[random.below(count)]);
  return destinations;
}

}  // namespace lightloom::workloads
