#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "lightloom/platforms/workloads/replay/replay_ids.hpp"
#include "lightloom/platforms/workloads/size_only/size_only_keys.hpp"

namespace lightloom::workloads {

/// An index of a Chakra trace: how its ranks' nodes are matched, and how far ahead each file must be read.
/// Each rank is one stream of the replay. A collective node is two rows, its arrival and its end, and any
/// other node is one.
struct ChakraTrace {
  struct Rank {
    std::filesystem::path file;
    RowIds ids;  ///< A node's last row.
    std::uint64_t rows = 0;
    std::uint64_t first_rows = 0;  ///< Up to the last row that waits for no other of this rank.
    std::uint64_t reach = 0;
    bool keeps_control_dependencies = true;
    std::vector<std::uint64_t> matching_sends;  ///< For each receive in turn, its send's row.
    std::vector<std::size_t> collectives;  ///< For each collective node in turn, an index into `collectives`.
  };
  /// One occurrence of a collective.
  struct Collective {
    std::size_t call = 0;  ///< An index into the demand's calls.
    /// Each member's first row. The second row of the first member stands for the collective itself.
    std::vector<std::uint64_t> arrivals;
  };

  std::vector<Rank> ranks;
  std::vector<Collective> collectives;
  Demand demand;
  std::uint64_t compute_nodes = 0;
  std::uint64_t untimed_compute_nodes = 0;  ///< These have a count of operations, but no duration.
  std::uint64_t sends = 0;
};

/// Streams each rank's file once. Refuses a missing rank, an unknown dependency, and communication that has
/// no counterpart.
ChakraTrace index_chakra_trace(const std::filesystem::path& input);

}  // namespace lightloom::workloads
