#include "lightloom/platforms/workloads/traces/chakra_trace.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "lightloom/platforms/workloads/traces/chakra_matching.hpp"

namespace lightloom::workloads {
namespace {

/// Finds how far ahead a file must be read, for one choice of which dependencies count.
struct ReadAhead {
  void add(std::uint64_t row, std::uint64_t id, const std::vector<std::uint64_t>& awaited,
           const RowIds& earlier) {
    if (awaited.empty()) first_rows = row + 1;
    std::optional<std::uint64_t> nearest;
    for (const std::uint64_t other : awaited) {
      const std::optional<std::uint64_t> found = earlier.find(other);
      if (!found) unseen.try_emplace(other, id);
      nearest = std::max(nearest, found);
    }
    if (nearest) reach = std::max(reach, row - *nearest);
    unseen.erase(id);
  }

  std::uint64_t first_rows = 0;
  std::uint64_t reach = 1;                        ///< A collective's end is one row after its arrival.
  std::map<std::uint64_t, std::uint64_t> unseen;  ///< For each awaited id, a node that waits for it.
};

void index_rank(ChakraTrace& trace, std::uint32_t number, ChakraMatching& matching) {
  ChakraTrace::Rank& rank = trace.ranks[number];
  ChakraReader reader(rank.file);
  ReadAhead by_data;
  ReadAhead by_both;
  while (std::optional<ChakraNode> node = reader.next()) {
    if (rank.ids.find(node->id)) reader.reject(*node, "has the same id as an earlier node");
    std::vector<std::uint64_t> awaited = node->data_dependencies;
    by_data.add(rank.rows, node->id, awaited, rank.ids);
    std::ranges::copy(node->control_dependencies, std::back_inserter(awaited));
    by_both.add(rank.rows, node->id, awaited, rank.ids);
    matching.add(number, rank.rows, *node);
    rank.rows += node->kind == ChakraNode::Kind::collective ? 2 : 1;
    rank.ids.add(node->id, rank.rows - 1);
    trace.compute_nodes += node->kind == ChakraNode::Kind::compute ? 1 : 0;
    trace.untimed_compute_nodes += node->counts_operations && node->duration_us == 0 ? 1 : 0;
  }
  if (!by_data.unseen.empty()) {
    const auto [missing, waiting] = *by_data.unseen.begin();
    scenario::refuse("{}: node {} depends on node {}, which is not in the file; is it truncated?",
                     rank.file.string(), waiting, missing);
  }
  // In a trace from PyTorch they give the call tree, whose upper levels the file leaves out.
  rank.keeps_control_dependencies = by_both.unseen.empty();
  const ReadAhead& kept = rank.keeps_control_dependencies ? by_both : by_data;
  rank.first_rows = kept.first_rows;
  rank.reach = kept.reach;
}

std::vector<ChakraTrace::Rank> find_ranks(const std::filesystem::path& input) {
  const std::multimap<std::uint32_t, std::filesystem::path> files = find_chakra_files(input);
  if (files.empty()) {
    scenario::refuse(
        "{} must be a folder of Chakra files such as trace.0.et and trace.1.et, or their path without "
        "the .0.et, and there are none",
        input.string());
  }
  std::vector<ChakraTrace::Rank> ranks;
  for (const auto& [rank, file] : files) {
    if (rank < ranks.size()) {
      scenario::refuse("{} and {} are both of rank {}; give one trace's path without the .{}.et",
                       ranks.back().file.string(), file.string(), rank, rank);
    }
    if (rank > ranks.size())
      scenario::refuse("{}: the file of rank {} is missing, although there is {}", input.string(),
                       ranks.size(), file.filename().string());
    ranks.push_back({file});
  }
  return ranks;
}

}  // namespace

ChakraTrace index_chakra_trace(const std::filesystem::path& input) {
  ChakraTrace trace{find_ranks(input)};
  trace.demand.ranks = static_cast<std::uint32_t>(trace.ranks.size());
  ChakraMatching matching(trace);
  for (std::uint32_t rank = 0; rank < trace.ranks.size(); ++rank) index_rank(trace, rank, matching);
  matching.finish();
  if (std::ranges::all_of(trace.ranks, [](const ChakraTrace::Rank& rank) { return rank.rows == 0; }))
    scenario::refuse("{} has no nodes", input.string());
  return trace;
}

}  // namespace lightloom::workloads
