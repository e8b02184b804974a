#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "lightloom/platforms/workloads/traces/chakra_reader.hpp"
#include "lightloom/platforms/workloads/traces/chakra_trace.hpp"

namespace lightloom::workloads {

/// Pairs each receive with its send, and each collective node with those of the group's other ranks. Both are
/// matched in file order.
class ChakraMatching {
 public:
  explicit ChakraMatching(ChakraTrace& trace) : trace_(trace) {}

  /// `row` is the node's first.
  void add(std::uint32_t rank, std::uint64_t row, const ChakraNode& node);
  /// Completes the trace, or refuses it.
  void finish();

 private:
  struct End {
    std::uint32_t rank;
    std::uint64_t row;
    std::uint64_t id;
    std::size_t place;  ///< In its rank's `matching_sends` or `collectives`.
    std::optional<std::uint64_t> bytes;
    CollectiveShape::Kind collective;
  };
  struct Channel {
    std::vector<End> sends, receives;
  };
  using Members = std::vector<std::uint32_t>;
  using EndsByRank = std::map<std::uint32_t, std::vector<End>>;

  void match_channel(std::uint32_t source, std::uint32_t destination, std::uint64_t tag,
                     const Channel& channel);
  Members members_of(const std::string& group, std::uint32_t rank) const;
  void match_group(const std::string& group, const Members& members, const EndsByRank& ends);
  void add_collective(const Members& members, const std::vector<End>& ends);
  std::string label(const End& end) const;

  ChakraTrace& trace_;
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint64_t>, Channel> channels_;
  std::map<std::string, EndsByRank> groups_;
  /// The members of each group, as each rank's file declares them.
  std::map<std::string, std::map<std::uint32_t, Members>> declared_;
  std::map<std::tuple<CollectiveShape::Kind, std::uint64_t, Members>, std::size_t> calls_;
  std::map<std::pair<std::uint32_t, std::uint64_t>, std::uint64_t> rank_messages_;  ///< By rank and length.
};

}  // namespace lightloom::workloads
