#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

namespace lightloom::workloads {

/// A collective among ranks that are numbered from 0. Rank 0 is the root, if there is one.
struct CollectiveShape {
  enum class Kind : std::uint8_t {
    all_reduce,
    reduce_scatter,
    all_gather,
    all_to_all,
    broadcast,
    reduce,
    gather,
    scatter
  };
  static constexpr std::array<std::string_view, 8> kind_names{
      "all-reduce", "reduce-scatter", "all-gather", "all-to-all", "broadcast", "reduce", "gather", "scatter"};

  Kind kind = Kind::all_reduce;
  std::uint32_t ranks = 1;
  std::uint64_t bytes = 0;  ///< Each rank's full buffer.
  double skew = 0;          ///< In an all-to-all, rank j gets a share proportional to (j + 1)^-skew.

  std::string_view name() const { return kind_names.at(static_cast<std::size_t>(kind)); }
  bool reduces() const {
    return kind == Kind::all_reduce || kind == Kind::reduce_scatter || kind == Kind::reduce;
  }
  /// Bus bandwidth over algorithm bandwidth, as nccl-tests defines them.
  double bus_factor() const;
};

/// In order of how many messages they send.
enum class CollectiveAlgorithm : std::uint8_t {
  tree,
  halving_doubling,
  hierarchical,
  binary_tree,
  ring,
  direct
};
inline constexpr std::array<std::string_view, 6> collective_algorithm_names{
    "tree", "halving-doubling", "hierarchical", "binary-tree", "ring", "direct"};

inline std::string_view name_of(CollectiveAlgorithm algorithm) {
  return collective_algorithm_names.at(static_cast<std::size_t>(algorithm));
}

struct Transfer {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::uint64_t bytes = 0;  ///< An empty transfer is not sent.
};
using Transfers = std::vector<Transfer>;

/// A sequence of steps. A rank sends a step's transfers once all that it sent and received in earlier steps
/// have arrived. The steps are generated on demand, because a ring of n ranks has 2n^2 transfers.
struct TransferPhase {
  std::uint32_t steps = 0;
  std::uint64_t max_step_transfers = 0;
  std::function<Transfers(std::uint32_t step)> transfers_of;
  bool reduces = false;   ///< Each receiver adds what it gets to its own data.
  bool forwards = false;  ///< Each step passes on what the one before delivered, so chunks can overlap them.
};
using TransferPlan = std::vector<TransferPhase>;

/// Gives no plan if the algorithm does not apply to the collective. For `hierarchical`, the ranks form groups
/// of `local_ranks`, which must divide their number.
std::optional<TransferPlan> plan_transfers(const CollectiveShape& shape, CollectiveAlgorithm algorithm,
                                           std::uint32_t local_ranks = 1);

}  // namespace lightloom::workloads
