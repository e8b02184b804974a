#include "lightloom/platforms/workloads/items.hpp"

#include <algorithm>
#include <cmath>

#include "lightloom/models/core/random.hpp"
#include "lightloom/platforms/scenario/memory.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::workloads {
namespace {

constexpr std::size_t max_words = std::size_t{1} << 28;

void check_against_file(scenario::Scenario& scenario, const Key& key, std::size_t in_file,
                        const std::string& shape) {
  const std::optional<double> given = scenario.optional_number(key);
  if (given && static_cast<std::size_t>(*given) != in_file) scenario.reject(key, shape);
  if (static_cast<double>(in_file) > key.max)
    scenario.reject(key, shape + ", and the limit is " + key.allowed());
}

}  // namespace

scenario::KeyGroup data_keys() {
  return {"data",
          "Workloads on data",
          {algorithm_key, chunks_key, items_key, problems_key, vector_length_key, format_key, input_key,
           output_key}};
}

Block block_of(core::NodeId node, core::NodeId nodes, std::size_t items) {
  const std::size_t each = items / nodes;
  const std::size_t extra = items % nodes;
  return {node * each + std::min<std::size_t>(node, extra), each + (node < extra ? 1 : 0)};
}

std::span<const std::int32_t> Items::of_node(core::NodeId node, core::NodeId nodes) const {
  const Block block = block_of(node, nodes, table.rows());
  return table.rows(block.first, block.count);
}

fixed::Format read_format(scenario::Scenario& scenario) {
  const std::optional<fixed::Format> format =
      scenario::parse_format(scenario::lower_case(scenario.text(format_key)));
  if (!format) scenario.reject(format_key, "it must be " + std::string(format_key.help));
  return *format;
}

scenario::DataTable random_table(std::uint64_t seed, fixed::Format format, std::size_t rows,
                                 std::size_t columns, std::uint64_t headroom) {
  if (columns > max_words / rows) {
    scenario::refuse("{} items of {} words each are more than the limit of {} words", rows, columns,
                     max_words);
  }
  // Each word is stored in the table and again in a node's memory.
  const std::size_t word_bytes = sizeof(std::int32_t) + format.bits / 8U;
  scenario::require_memory(static_cast<double>(rows * columns * word_bytes),
                           fmt::format("a workload of {} words", rows * columns));
  const fixed::Wide min = std::min<fixed::Wide>(-1, format.min_raw() / static_cast<fixed::Wide>(headroom));
  const fixed::Wide max = std::min(-min, format.max_raw());
  core::Random random(seed, "data");
  scenario::DataTable table{format, columns, std::vector<std::int32_t>(rows * columns)};
  for (std::int32_t& word : table.words) {
    word = static_cast<std::int32_t>(min + static_cast<fixed::Wide>(random.below(max - min + 1)));
  }
  return table;
}

namespace {

Items items_from(scenario::Scenario& scenario, std::size_t default_count, const Key& file_key,
                 bool will_be_added) {
  const fixed::Format format = read_format(scenario);
  Items items{.vector_length = scenario.count(vector_length_key)};
  if (const auto file = scenario.input_file(file_key)) {
    items.table = scenario::read_data_table(*file, format);
    const std::string shape =
        fmt::format("{} has {} rows of {} columns", file->string(), items.table.rows(), items.table.columns);
    const std::string& heading = items.table.heading;
    scenario.remark(
        "input", heading.empty() ? shape : fmt::format("{}, under the heading \"{:.40}\"", shape, heading));
    if (items.table.columns % items.vector_length != 0) scenario.reject(vector_length_key, shape);
    items.problems = static_cast<std::uint32_t>(items.table.columns / items.vector_length);
    check_against_file(scenario, items_key, items.table.rows(), shape);
    check_against_file(scenario, problems_key, items.problems, shape);
  } else {
    const std::size_t rows = scenario.is_unset(items_key) ? default_count : scenario.integer(items_key);
    items.problems = scenario.is_unset(problems_key) ? 1 : scenario.count(problems_key);
    const auto headroom = static_cast<std::uint64_t>(4 * std::sqrt(static_cast<double>(rows)));
    items.table =
        random_table(scenario.integer(scenario::seed_key), format, rows,
                     std::size_t{items.problems} * items.vector_length, will_be_added ? headroom : 1);
  }
  scenario.resolve(items_key, items.table.rows());
  scenario.resolve(problems_key, items.problems);
  return items;
}

}  // namespace

Items read_items(scenario::Scenario& scenario, std::size_t default_count) {
  return items_from(scenario, default_count, input_key, true);
}

Items read_items_to_move(scenario::Scenario& scenario, std::size_t default_count, const Key& file_key) {
  return items_from(scenario, default_count, file_key, false);
}

void check_words_held(core::NodeId nodes, std::uint64_t words_per_node) {
  if (words_per_node > max_words / nodes) {
    scenario::refuse("{} nodes that hold {} words each are more than the limit of {} words", nodes,
                     words_per_node, max_words);
  }
}

}  // namespace lightloom::workloads
