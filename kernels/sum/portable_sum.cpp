#include "lightloom/kernels/sum/portable_sum.hpp"

#include <bit>

#include "lightloom/kernels/comm/tree_broadcast.hpp"
#include "lightloom/kernels/sum/saturation_cost.hpp"

namespace lightloom::sum {
namespace {

using Take = PartialSums::Take;

rt::Routine tree_reduce(PartialSums& sums) {
  for (std::uint32_t step = 1; step < sums.nodes(); step *= 2) {
    if ((sums.node() & step) != 0) {
      co_await sums.exchange(sums.whole(sums.node() - step), {}, Take::add);
      co_return;
    }
    if (sums.node() + step < sums.nodes())
      co_await sums.exchange({}, sums.whole(sums.node() + step), Take::add);
  }
}

/// Each piece circles the ring twice: once to accumulate its total, and once to distribute it.
rt::Routine ring_all_reduce(PartialSums& sums) {
  const std::uint32_t nodes = sums.nodes();
  const std::uint32_t next = (sums.node() + 1) % nodes;
  const std::uint32_t previous = (sums.node() + nodes - 1) % nodes;
  std::uint32_t piece = sums.node();
  for (std::uint32_t step = 0; step < 2 * (nodes - 1); ++step) {
    const PartialSums::Part out = sums.pieces(next, piece, 1, nodes);
    piece = (piece + nodes - 1) % nodes;
    const Take take = step < nodes - 1 ? Take::add : Take::store;
    co_await sums.exchange(out, sums.pieces(previous, piece, 1, nodes), take);
  }
}

/// Recursive halving and doubling among the first `cube` nodes, a power of two. Pairs of nodes halve the row
/// until each node has the total of one piece, then reverse the steps to gather the totals.
rt::Routine halve_and_double(PartialSums& sums, std::uint32_t cube) {
  std::uint32_t first = 0;
  std::uint32_t count = cube;
  for (std::uint32_t bit = 1; bit < cube; bit *= 2) {
    const std::uint32_t peer = sums.node() ^ bit;
    count /= 2;
    if ((sums.node() & bit) != 0) first += count;
    co_await sums.exchange(sums.pieces(peer, first ^ count, count, cube),
                           sums.pieces(peer, first, count, cube), Take::add);
  }
  for (std::uint32_t bit = cube / 2; bit > 0; bit /= 2) {
    const std::uint32_t peer = sums.node() ^ bit;
    co_await sums.exchange(sums.pieces(peer, first, count, cube),
                           sums.pieces(peer, first ^ count, count, cube), Take::store);
    first &= ~count;
    count *= 2;
  }
}

/// Each node beyond the largest power of two delegates its part to a partner below that limit.
rt::Routine halving_doubling_all_reduce(PartialSums& sums) {
  const std::uint32_t cube = std::bit_floor(sums.nodes());
  const std::uint32_t partner = sums.node() ^ cube;
  const PartialSums::Part row = partner < sums.nodes() ? sums.whole(partner) : PartialSums::Part{};
  if (sums.node() >= cube) {
    co_await sums.exchange(row, {}, Take::add);
    co_await sums.exchange({}, row, Take::store);
    co_return;
  }
  co_await sums.exchange({}, row, Take::add);
  co_await halve_and_double(sums, cube);
  co_await sums.exchange(row, {}, Take::store);
}

}  // namespace

rt::Routine portable_sum(rt::Task& task) {
  const auto& job = task.memory().job<PortableJob>();
  comm::Messenger messenger(task);
  PartialSums sums(messenger, job);

  if (job.method == Method::ring) {
    co_await ring_all_reduce(sums);
  } else if (job.method == Method::halving_doubling) {
    co_await halving_doubling_all_reduce(sums);
  } else {
    co_await tree_reduce(sums);
    if (job.method == Method::tree) co_await comm::tree_broadcast(messenger, 0, sums.bytes());
  }

  const std::span<fixed::Narrowed> totals = task.memory()[job.results];
  for (std::size_t word = 0; word < totals.size(); ++word)
    totals[word] = fixed::saturate(sums[word], job.format);
  task.charge(totals.size() * (sums.cycles_per_word() + saturation_cycles(task.costs())));
}

}  // namespace lightloom::sum
