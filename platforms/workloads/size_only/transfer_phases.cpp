#include "lightloom/platforms/workloads/size_only/transfer_phases.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "lightloom/models/planning/arithmetic.hpp"

namespace lightloom::workloads::phases {
namespace {

/// A phase in which each of the first `senders` ranks has one transfer per step.
TransferPhase one_per_rank(std::uint32_t steps, std::uint32_t senders,
                           std::function<Transfer(std::uint32_t step, std::uint32_t rank)> transfer_of) {
  return {steps, senders, [senders, transfer_of = std::move(transfer_of)](std::uint32_t step) {
            Transfers transfers(senders);
            for (std::uint32_t rank = 0; rank < senders; ++rank) transfers[rank] = transfer_of(step, rank);
            return transfers;
          }};
}

}  // namespace

std::uint64_t Pieces::bytes(std::uint32_t first, std::uint32_t pieces) const {
  const auto start_of = [this](std::uint64_t piece) {
    return piece * (total_bytes / count) + std::min(piece, total_bytes % count);
  };
  return start_of(std::min(first + pieces, count)) - start_of(first);
}

std::uint64_t Pieces::strided_bytes(std::uint32_t first, std::uint32_t stride) const {
  const auto pieces_below = [=](std::uint64_t end) { return (end + stride - 1 - first) / stride; };
  return pieces_below(count) * (total_bytes / count) + pieces_below(total_bytes % count);
}

TransferPhase ring(Pieces pieces, std::uint32_t offset) {
  const std::uint32_t ranks = pieces.count;
  return one_per_rank(ranks - 1, ranks, [=](std::uint32_t step, std::uint32_t rank) {
    return Transfer{rank, (rank + 1) % ranks, pieces.bytes((rank + offset + ranks - step) % ranks)};
  });
}

TransferPhase chain(std::uint32_t ranks, std::uint64_t bytes) {
  return {.steps = ranks - 1,
          .max_step_transfers = 1,
          .transfers_of = [bytes](std::uint32_t step) { return Transfers{{step, step + 1, bytes}}; },
          .forwards = true};
}

TransferPhase binomial_tree(Pieces pieces, bool scatters) {
  const std::uint32_t steps = planning::ceil_log2(pieces.count);
  return {steps, pieces.count / 2, [=](std::uint32_t step) {
            const std::uint32_t distance = 1U << (steps - 1 - step);
            Transfers transfers;
            for (std::uint32_t child = distance; child < pieces.count; child += 2 * distance)
              transfers.push_back(
                  {child - distance, child, scatters ? pieces.bytes(child, distance) : pieces.total_bytes});
            return transfers;
          }};
}

TransferPhase binary_tree(std::uint32_t ranks, std::uint64_t bytes) {
  const auto level = [=](std::uint32_t step) {
    Transfers transfers;
    for (std::uint32_t child = (2U << step) - 1; child < std::min(ranks, (4U << step) - 1); ++child)
      transfers.push_back({(child - 1) / 2, child, bytes});
    return transfers;
  };
  return {.steps = planning::ceil_log2(ranks + 1) - 1,
          .max_step_transfers = (ranks + 1) / 2,
          .transfers_of = level,
          .forwards = true};
}

// The lowest bit of a rank selects its half of the buffer, so that neighbours exchange the most.
TransferPhase doubling(Pieces pieces) {
  return one_per_rank(planning::ceil_log2(pieces.count), pieces.count,
                      [=](std::uint32_t step, std::uint32_t rank) {
                        const std::uint32_t distance = pieces.count >> (step + 1);
                        std::uint32_t first = 0;
                        for (std::uint32_t bit = 1; bit <= distance; bit *= 2)
                          first += (rank & bit) != 0 ? pieces.count / (2 * bit) : 0;
                        return Transfer{rank, rank ^ distance, pieces.bytes(first, 1U << step)};
                      });
}

TransferPhase folded_doubling(Pieces pieces) {
  const std::uint32_t cube = std::bit_floor(pieces.count);
  return one_per_rank(planning::ceil_log2(cube), cube, [=](std::uint32_t step, std::uint32_t rank) {
    const std::uint32_t stride = cube >> step;
    return Transfer{rank, rank ^ stride / 2, pieces.strided_bytes(rank % stride, stride)};
  });
}

TransferPhase paired(std::uint32_t from, std::uint32_t to, std::uint32_t count, std::uint64_t bytes) {
  return one_per_rank(count > 0 ? 1 : 0, count, [=](std::uint32_t /*step*/, std::uint32_t index) {
    return Transfer{from + index, to + index, bytes};
  });
}

TransferPhase scatter(Pieces pieces) {
  return one_per_rank(1, pieces.count - 1, [=](std::uint32_t /*step*/, std::uint32_t index) {
    return Transfer{0, index + 1, pieces.bytes(index + 1)};
  });
}

TransferPhase shifts(std::uint32_t ranks, PairBytes bytes) {
  return one_per_rank(ranks - 1, ranks,
                      [ranks, bytes = std::move(bytes)](std::uint32_t step, std::uint32_t rank) {
                        const std::uint32_t to = (rank + step + 1) % ranks;
                        return Transfer{rank, to, bytes(rank, to)};
                      });
}

TransferPhase exchange(std::uint32_t ranks, PairBytes bytes) {
  return {1, std::uint64_t{ranks} * (ranks - 1),
          [each = shifts(ranks, std::move(bytes))](std::uint32_t /*step*/) {
            Transfers transfers;
            for (std::uint32_t shift = 0; shift < each.steps; ++shift)
              std::ranges::copy(each.transfers_of(shift), std::back_inserter(transfers));
            return transfers;
          }};
}

TransferPhase bruck(std::uint32_t ranks, std::function<std::uint64_t(std::uint32_t to)> block_bytes) {
  return one_per_rank(planning::ceil_log2(ranks), ranks,
                      [ranks, block_bytes = std::move(block_bytes)](std::uint32_t step, std::uint32_t rank) {
                        const std::uint32_t hop = 1U << step;
                        Transfer transfer{rank, (rank + hop) % ranks};
                        // Blocks from up to `hop` sources have this far to go, for each odd multiple of the
                        // hop.
                        for (std::uint32_t left = hop; left < ranks; left += 2 * hop)
                          transfer.bytes += std::min(hop, ranks - left) * block_bytes((rank + left) % ranks);
                        return transfer;
                      });
}

TransferPhase reversed(TransferPhase phase) {
  phase.transfers_of = [forward = std::move(phase.transfers_of), steps = phase.steps](std::uint32_t step) {
    Transfers transfers = forward(steps - 1 - step);
    for (Transfer& transfer : transfers) std::swap(transfer.from, transfer.to);
    return transfers;
  };
  return phase;
}

TransferPhase reducing(TransferPhase phase) {
  phase.reduces = true;
  return phase;
}

TransferPhase replicated(std::uint32_t copies, std::uint32_t offset, std::uint32_t stride,
                         const std::function<TransferPhase(std::uint32_t copy)>& make) {
  std::vector<TransferPhase> parts(copies);
  for (std::uint32_t copy = 0; copy < copies; ++copy) parts[copy] = make(copy);
  TransferPhase whole = parts.front();
  whole.max_step_transfers *= copies;
  whole.transfers_of = [parts = std::move(parts), offset, stride](std::uint32_t step) {
    Transfers transfers;
    for (std::uint32_t copy = 0; copy < parts.size(); ++copy) {
      for (const Transfer& each : parts[copy].transfers_of(step))
        transfers.push_back(
            {copy * offset + each.from * stride, copy * offset + each.to * stride, each.bytes});
    }
    return transfers;
  };
  return whole;
}

}  // namespace lightloom::workloads::phases
