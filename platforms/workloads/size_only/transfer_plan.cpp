#include "lightloom/platforms/workloads/size_only/transfer_plan.hpp"

#include <bit>
#include <cmath>
#include <memory>

#include "lightloom/platforms/workloads/size_only/transfer_phases.hpp"

namespace lightloom::workloads {
namespace {

TransferPlan followed_by(TransferPlan first, const TransferPlan& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// What every rank sends to each rank in an all-to-all.
class BlockSizes {
 public:
  explicit BlockSizes(const CollectiveShape& shape) : even_{shape.bytes, shape.ranks} {
    if (shape.skew == 0) return;
    std::vector<double> weights(shape.ranks + 1);
    for (std::uint32_t rank = 1; rank <= shape.ranks; ++rank)
      weights[rank] = weights[rank - 1] + std::pow(rank, -shape.skew);
    // Rounding the running totals keeps the sum exact.
    auto starts = std::make_shared<std::vector<std::uint64_t>>();
    for (const double weight : weights)
      starts->push_back(std::llround(static_cast<double>(shape.bytes) * (weight / weights.back())));
    starts_ = std::move(starts);
  }

  std::uint64_t operator()(std::uint32_t to) const {
    return starts_ ? (*starts_)[to + 1] - (*starts_)[to] : even_.bytes(to);
  }

 private:
  phases::Pieces even_;
  std::shared_ptr<const std::vector<std::uint64_t>> starts_;
};

class TransferPlanner {
 public:
  TransferPlanner(const CollectiveShape& shape, std::uint32_t local_ranks)
      : kind_(shape.kind),
        ranks_(shape.ranks),
        bytes_(shape.bytes),
        pieces_{bytes_, ranks_},
        blocks_(shape),
        local_(local_ranks),
        groups_(ranks_ / local_) {}

  std::optional<TransferPlan> ring() const {
    using namespace phases;
    if (kind_ == Kind::all_to_all) return TransferPlan{shifts(ranks_, block_for_receiver())};
    if (is_rooted()) return from_broadcast({chain(ranks_, bytes_)});
    return from_halves({reducing(phases::ring(pieces_, 0))}, {phases::ring(pieces_, 1)});
  }

  std::optional<TransferPlan> tree() const {
    using namespace phases;
    const TransferPhase whole = binomial_tree(pieces_, false);
    const TransferPhase parts = binomial_tree(pieces_, true);
    if (kind_ == Kind::reduce_scatter) return TransferPlan{reducing(reversed(whole)), parts};
    if (kind_ == Kind::all_gather) return TransferPlan{reversed(parts), whole};
    return is_scatter() ? from_scatter(parts) : from_broadcast({whole});
  }

  std::optional<TransferPlan> binary_tree() const {
    return from_broadcast({phases::binary_tree(ranks_, bytes_)});
  }

  /// Each rank beyond the largest power of two delegates its part to a partner below that limit.
  std::optional<TransferPlan> halving_doubling() const {
    using namespace phases;
    if (kind_ == Kind::all_to_all) return TransferPlan{bruck(ranks_, blocks_)};
    const std::uint32_t cube = std::bit_floor(ranks_);
    const Pieces pieces{bytes_, cube};
    const TransferPhase unfold = paired(0, cube, ranks_ - cube, bytes_);
    const TransferPhase unfold_piece = paired(0, cube, ranks_ - cube, pieces_.bytes(ranks_ - 1));
    // Where each rank owns a piece, its partner handles that piece besides its own.
    const bool has_owners = kind_ == Kind::reduce_scatter || kind_ == Kind::all_gather;
    const TransferPhase double_up = has_owners ? folded_doubling(pieces_) : doubling(pieces);
    const TransferPlan halve{reducing(reversed(unfold)), reducing(reversed(double_up))};
    const TransferPlan gather{double_up, unfold};
    if (kind_ == Kind::reduce_scatter) return followed_by(halve, {unfold_piece});
    if (kind_ == Kind::all_gather) return followed_by({reversed(unfold_piece)}, gather);
    return is_rooted() ? through_pieces(binomial_tree(pieces, true), halve, gather)
                       : from_halves(halve, gather);
  }

  std::optional<TransferPlan> direct() const {
    using namespace phases;
    if (kind_ == Kind::all_to_all) return TransferPlan{exchange(ranks_, block_for_receiver())};
    if (is_scatter()) return from_scatter(scatter(pieces_));
    const TransferPlan reduce{reducing(exchange(ranks_, block_for_receiver()))};
    // The root of a broadcast has the data already.
    const TransferPlan gather{exchange(ranks_, [pieces = pieces_, skips_root = kind_ == Kind::broadcast](
                                                   std::uint32_t from, std::uint32_t to) {
      return skips_root && to == 0 ? 0 : pieces.bytes(from);
    })};
    return is_rooted() ? through_pieces(scatter(pieces_), reduce, gather) : from_halves(reduce, gather);
  }

  std::optional<TransferPlan> hierarchical() const {
    using namespace phases;
    if (kind_ == Kind::all_to_all) return hierarchical_all_to_all();
    const auto within = [this](const TransferPhase& phase) {
      return replicated(groups_, local_, 1, [&](std::uint32_t /*group*/) { return phase; });
    };
    if (is_rooted()) {
      return from_broadcast(
          {replicated(1, 0, local_, [this](std::uint32_t /*copy*/) { return chain(groups_, bytes_); }),
           within(chain(local_, bytes_))});
    }
    const Pieces local{bytes_, local_};
    // After its group's reduce-scatter, a rank holds the piece after its own.
    const auto across = [&](std::uint32_t offset) {
      return replicated(local_, 1, local_, [&](std::uint32_t index) {
        return phases::ring({local.bytes((index + 1) % local_), groups_}, offset);
      });
    };
    return from_halves({reducing(within(phases::ring(local, 0))), reducing(across(0))},
                       {across(1), within(phases::ring(local, 1))});
  }

 private:
  using Kind = CollectiveShape::Kind;

  bool is_rooted() const { return kind_ == Kind::broadcast || kind_ == Kind::reduce; }
  bool is_scatter() const { return kind_ == Kind::scatter || kind_ == Kind::gather; }
  phases::PairBytes block_for_receiver() const {
    return [blocks = blocks_](std::uint32_t /*from*/, std::uint32_t to) { return blocks(to); };
  }

  std::optional<TransferPlan> from_halves(const TransferPlan& reduce_scatter,
                                          const TransferPlan& all_gather) const {
    if (kind_ == Kind::all_reduce) return followed_by(reduce_scatter, all_gather);
    if (kind_ == Kind::reduce_scatter) return reduce_scatter;
    return kind_ == Kind::all_gather ? std::optional(all_gather) : std::nullopt;
  }

  /// A reduction is a broadcast in reverse.
  std::optional<TransferPlan> from_broadcast(const TransferPlan& broadcast) const {
    TransferPlan reduce(broadcast.rbegin(), broadcast.rend());
    for (TransferPhase& phase : reduce) phase = phases::reducing(phases::reversed(phase));
    if (kind_ == Kind::all_reduce) return followed_by(reduce, broadcast);
    if (kind_ == Kind::reduce) return reduce;
    return kind_ == Kind::broadcast ? std::optional(broadcast) : std::nullopt;
  }

  std::optional<TransferPlan> from_scatter(const TransferPhase& scatter) const {
    return TransferPlan{kind_ == Kind::scatter ? scatter : phases::reversed(scatter)};
  }

  /// A broadcast or a reduction in which each rank is responsible for one piece.
  TransferPlan through_pieces(const TransferPhase& scatter, const TransferPlan& reduce_scatter,
                              const TransferPlan& all_gather) const {
    return kind_ == Kind::broadcast ? followed_by({scatter}, all_gather)
                                    : followed_by(reduce_scatter, {phases::reversed(scatter)});
  }

  /// Blocks first go to the rank of their group that has their destination's position, and then across.
  TransferPlan hierarchical_all_to_all() const {
    std::vector<std::uint64_t> by_position(local_);
    for (std::uint32_t rank = 0; rank < ranks_; ++rank) by_position[rank % local_] += blocks_(rank);
    const auto within = [&](std::uint32_t /*group*/) {
      return phases::exchange(
          local_, [by_position](std::uint32_t /*from*/, std::uint32_t to) { return by_position[to]; });
    };
    const auto across = [this](std::uint32_t position) {
      return phases::exchange(
          groups_, [blocks = blocks_, local = local_, position](std::uint32_t /*from*/, std::uint32_t to) {
            return local * blocks(to * local + position);
          });
    };
    return {phases::replicated(groups_, local_, 1, within), phases::replicated(local_, 1, local_, across)};
  }

  Kind kind_;
  std::uint32_t ranks_;
  std::uint64_t bytes_;
  phases::Pieces pieces_;
  BlockSizes blocks_;
  std::uint32_t local_;
  std::uint32_t groups_;
};

}  // namespace

double CollectiveShape::bus_factor() const {
  if (kind == Kind::broadcast || kind == Kind::reduce) return 1;
  return (kind == Kind::all_reduce ? 2.0 : 1.0) * (ranks - 1) / ranks;
}

std::optional<TransferPlan> plan_transfers(const CollectiveShape& shape, CollectiveAlgorithm algorithm,
                                           std::uint32_t local_ranks) {
  constexpr std::array planners{&TransferPlanner::tree,         &TransferPlanner::halving_doubling,
                                &TransferPlanner::hierarchical, &TransferPlanner::binary_tree,
                                &TransferPlanner::ring,         &TransferPlanner::direct};
  return (TransferPlanner(shape, local_ranks).*planners.at(static_cast<std::size_t>(algorithm)))();
}

}  // namespace lightloom::workloads
