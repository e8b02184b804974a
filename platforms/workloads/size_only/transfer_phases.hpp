#pragma once

#include <cstdint>
#include <functional>

#include "lightloom/platforms/workloads/size_only/transfer_plan.hpp"

// The communication patterns from which the collective algorithms are composed.
namespace lightloom::workloads::phases {

/// A buffer that is divided into nearly equal pieces, of which the first take the remainder.
struct Pieces {
  std::uint64_t total_bytes;
  std::uint32_t count;

  std::uint64_t bytes(std::uint32_t first, std::uint32_t pieces = 1) const;
  /// The total of pieces `first`, `first` + `stride` and so on, where `first` is below `stride`.
  std::uint64_t strided_bytes(std::uint32_t first, std::uint32_t stride) const;
};
using PairBytes = std::function<std::uint64_t(std::uint32_t from, std::uint32_t to)>;

/// Each piece goes once round the ring. Rank r first sends piece r + `offset`.
TransferPhase ring(Pieces pieces, std::uint32_t offset);
/// Each rank passes the whole buffer to the next.
TransferPhase chain(std::uint32_t ranks, std::uint64_t bytes);
/// Sends the whole buffer down a binomial tree; or, if it `scatters`, each subtree's own pieces.
TransferPhase binomial_tree(Pieces pieces, bool scatters);
TransferPhase binary_tree(std::uint32_t ranks, std::uint64_t bytes);
/// An all-gather by recursive doubling. The number of pieces must be a power of two.
TransferPhase doubling(Pieces pieces);
/// The same for any number of pieces, among the largest power of two p.
/// Rank r starts with pieces r and r + p.
TransferPhase folded_doubling(Pieces pieces);
/// Rank `from` + i sends to rank `to` + i, for each i below `count`.
TransferPhase paired(std::uint32_t from, std::uint32_t to, std::uint32_t count, std::uint64_t bytes);
/// Rank 0 sends each other rank its piece.
TransferPhase scatter(Pieces pieces);
/// Every rank sends to every other at once.
TransferPhase exchange(std::uint32_t ranks, PairBytes bytes);
/// As `exchange`, with one cyclic shift per step.
TransferPhase shifts(std::uint32_t ranks, PairBytes bytes);
/// Bruck's all-to-all: step k moves by 2^k ranks each block whose distance has bit k set.
TransferPhase bruck(std::uint32_t ranks, std::function<std::uint64_t(std::uint32_t to)> block_bytes);

TransferPhase reversed(TransferPhase phase);
TransferPhase reducing(TransferPhase phase);
/// Runs `copies` phases at once. Rank r of copy c is rank c * `offset` + r * `stride` of the whole.
TransferPhase replicated(std::uint32_t copies, std::uint32_t offset, std::uint32_t stride,
                         const std::function<TransferPhase(std::uint32_t copy)>& make);

}  // namespace lightloom::workloads::phases
