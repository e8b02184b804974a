#pragma once

#include <cstdint>
#include <span>

#include "lightloom/platforms/scenario/fabric_design.hpp"
#include "lightloom/platforms/scenario/registry.hpp"

namespace lightloom::workloads {

using scenario::Key;
using scenario::KeyType;

inline constexpr Key algorithm_key =
    Key::text("workload.algorithm", "auto",
              "The algorithm; auto is the best that applies, and `list workloads` names the others");
inline constexpr Key chunks_key = Key::integer(
    "workload.chunks", "auto", 1, 65536,
    "With a size-only collective or a pipelined broadcast: parts into which the data is divided", "auto");
inline constexpr Key items_key =
    Key::integer("workload.items", "auto", 1, 1e9,
                 "Items per problem; auto is the input's row count, or one per node", "auto");
inline constexpr Key problems_key =
    Key::integer("workload.problems", "auto", 1, 65536,
                 "Number of independent problems; auto is derived from the input's columns, or 1", "auto");
inline constexpr Key vector_length_key =
    Key::integer("workload.vector_length", "1", 1, 1 << 24, "Words per item");
inline constexpr Key format_key =
    Key::text("workload.format", "q16.16",
              "qI.F of 8, 16 or 32 bits with the sign counted in I, or int8, int16 or int32");
inline constexpr Key input_key = Key::file(
    "workload.input", "CSV file with one row per item; without it, the data is generated from the seed");
inline constexpr Key output_key =
    Key::file("workload.output", "CSV file for the results, written only if the data is verified");

scenario::KeyGroup data_keys();

/// The items that one node holds. Items are distributed in consecutive blocks, and the first nodes take the
/// remainder.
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

/// Generates random words, uniform over the format's range divided by `headroom`.
scenario::DataTable random_table(std::uint64_t seed, fixed::Format format, std::size_t rows,
                                 std::size_t columns, std::uint64_t headroom = 1);

/// Reads `workload.input`, or generates items small enough that their sums seldom saturate.
Items read_items(scenario::Scenario& scenario, std::size_t default_count);

/// Reads the file that `file_key` names, or generates items over the format's whole range.
Items read_items_to_move(scenario::Scenario& scenario, std::size_t default_count,
                         const Key& file_key = input_key);

/// Rejects a run whose nodes would together hold more words than the limit on an input's size.
void check_words_held(core::NodeId nodes, std::uint64_t words_per_node);

}  // namespace lightloom::workloads
