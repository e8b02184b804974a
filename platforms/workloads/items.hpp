#pragma once

#include <cstdint>
#include <span>

#include "lightloom/platforms/scenario/fabric_design.hpp"
#include "lightloom/platforms/scenario/registry.hpp"

namespace lightloom::workloads {

using scenario::Key;
using scenario::KeyType;

inline constexpr Key algorithm_key{"workload.algorithm", KeyType::text, "auto",
                                   "auto is the best that applies; `list workloads` names the others"};
inline constexpr Key items_key{"workload.items",
                               KeyType::integer,
                               "auto",
                               "Items a problem; auto is the input's rows, or one a node",
                               1,
                               1e9,
                               "auto"};
inline constexpr Key problems_key{"workload.problems",
                                  KeyType::integer,
                                  "auto",
                                  "Independent problems; auto is what the input's columns hold, or 1",
                                  1,
                                  65536,
                                  "auto"};
inline constexpr Key vector_length_key{
    "workload.vector_length", KeyType::integer, "1", "Words an item", 1, 1 << 24};
inline constexpr Key format_key{
    "workload.format", KeyType::text, "q16.16",
    "qI.F of 8, 16 or 32 bits with the sign counted in I, or int8, int16 or int32"};
inline constexpr Key input_key{"workload.input", KeyType::file, "",
                               "CSV, a row an item; without it, data is drawn from the seed"};
inline constexpr Key output_key{"workload.output", KeyType::file, "", "CSV, written if the data is verified"};

scenario::KeyGroup data_keys();

/// Which items a node holds: they are dealt in consecutive blocks, and the first nodes take any extra.
struct Block {
  std::size_t first = 0;
  std::size_t count = 0;
};
Block block_of(core::NodeId node, core::NodeId nodes, std::size_t items);

/// A workload's data. A row has `vector_length` words for each problem in turn.
struct Items {
  scenario::DataTable table;
  std::uint32_t problems = 1;
  std::uint32_t vector_length = 1;

  std::span<const std::int32_t> of_node(core::NodeId node, core::NodeId nodes) const;
};

fixed::Format read_format(scenario::Scenario& scenario);

/// Words from the seed, uniform over the format's range divided by `headroom`.
scenario::DataTable random_table(std::uint64_t seed, fixed::Format format, std::size_t rows,
                                 std::size_t columns, std::uint64_t headroom = 1);

/// From `workload.input`, or from the seed, small enough that sums of them seldom saturate.
Items read_items(scenario::Scenario& scenario, std::size_t default_count);

/// From the file that `file_key` names, or from the seed over the format's whole range.
Items read_items_to_move(scenario::Scenario& scenario, std::size_t default_count,
                         const Key& file_key = input_key);

/// Refuses a run whose nodes would together hold more words than any input may have.
void check_words_held(core::NodeId nodes, std::uint64_t words_per_node);

}  // namespace lightloom::workloads
