#include "lightloom/models/planning/pops/pops_prefix_sum.hpp"

#include <algorithm>
#include <utility>

#include "lightloom/models/planning/arithmetic.hpp"

namespace lightloom::planning {
namespace {

/// The number of slots that two nodes need to cover `terms` terms by alternately adding each other's sums.
/// The coverage grows as the Fibonacci numbers.
Slot fibonacci_slots(std::uint32_t terms) {
  Slot slots = 0;
  std::uint32_t before = 0;
  for (std::uint32_t covered = 1; covered < terms; ++slots) before = std::exchange(covered, covered + before);
  return slots;
}

/// Divides each group into chains of consecutive members. Sums along the chains, then across each group's
/// chains, then across the groups. The last node of a chain or group sends for it, and all its nodes receive.
/// A chain's mirror is a node in another group that relays for the chain.
class GroupScan {
 public:
  GroupScan(PopsShape shape, std::uint32_t max_chains)
      : shape_(shape),
        length_(static_cast<std::uint32_t>(ceil_div(shape.d, max_chains))),
        chains_(static_cast<std::uint32_t>(ceil_div(shape.d, length_))) {}

  Slot slots() const {
    return (length_ - 1) * slots_per_link() + fibonacci_slots(chains_) + ceil_log2(shape_.g);
  }

  /// `scratch` is where a mirror stores the lane.
  void plan(Schedule& schedule, Slot slot, Lane lane, Lane scratch) const {
    for (std::uint32_t link = 1; link < length_; ++link, slot += slots_per_link())
      along_chains(schedule, slot, link, lane, scratch);

    std::uint32_t chains_at_home = 1;
    std::uint32_t chains_in_mirror = 0;
    for (Slot left = fibonacci_slots(chains_); left > 0; --left, ++slot) {
      // The last slot must return from the mirrors, so an odd count starts with two slots towards them.
      if (left % 2 == 0 || chains_in_mirror == 0) {
        to_mirrors(schedule, slot, chains_in_mirror, lane, scratch);
        chains_in_mirror += chains_at_home;
      } else {
        from_mirrors(schedule, slot, chains_at_home, lane, scratch);
        chains_at_home += chains_in_mirror;
      }
    }

    for (std::uint32_t step = 1; step < shape_.g; step *= 2, ++slot) {
      for (std::uint32_t group = step; group < shape_.g; ++group) {
        add_to_nodes(schedule, slot, shape_.node(group - step, shape_.d - 1), lane, shape_.node(group, 0),
                     shape_.node(group, shape_.d - 1), lane);
      }
    }
  }

 private:
  /// A group has one coupler to itself, so with several chains each link is relayed by a mirror.
  Slot slots_per_link() const { return chains_ == 1 ? 1 : 2; }

  NodeId head(std::uint32_t group, std::uint32_t chain) const { return shape_.node(group, chain * length_); }
  NodeId tail(std::uint32_t group, std::uint32_t chain) const {
    return shape_.node(group, std::min((chain + 1) * length_, shape_.d) - 1);
  }
  /// A group's mirrors lie in different groups, and no node is the mirror of two chains.
  NodeId mirror(std::uint32_t group, std::uint32_t chain) const {
    return shape_.node((group + chain + 1) % shape_.g, chain);
  }

  void along_chains(Schedule& schedule, Slot slot, std::uint32_t link, Lane lane, Lane scratch) const {
    for (std::uint32_t group = 0; group < shape_.g; ++group) {
      for (std::uint32_t chain = 0; chain < chains_; ++chain) {
        const NodeId to = head(group, chain) + link;
        if (to > tail(group, chain)) continue;
        if (chains_ == 1) {
          shape_.join(schedule, slot, to - 1, to, lane);
          continue;
        }
        const std::uint32_t packet = schedule.new_packet();
        shape_.hop(schedule, slot, to - 1, lane, mirror(group, chain), scratch, packet,
                   hal::Action::take_store);
        shape_.hop(schedule, slot + 1, mirror(group, chain), scratch, to, lane, packet,
                   hal::Action::take_add);
      }
    }
  }

  /// Each mirror holds the sum of the `covered` chains that end with its own, and adds the preceding sum. No
  /// chain follows the last, so the last chain's mirror is idle.
  void to_mirrors(Schedule& schedule, Slot slot, std::uint32_t covered, Lane lane, Lane scratch) const {
    const hal::Action take = covered == 0 ? hal::Action::take_store : hal::Action::take_add;
    for (std::uint32_t group = 0; group < shape_.g; ++group) {
      for (std::uint32_t chain = covered; chain + 1 < chains_; ++chain) {
        shape_.hop(schedule, slot, tail(group, chain - covered), lane, mirror(group, chain), scratch,
                   schedule.new_packet(), take);
      }
    }
  }

  /// Each chain holds the sum of the last `covered` chains, and adds the preceding mirror's sum.
  void from_mirrors(Schedule& schedule, Slot slot, std::uint32_t covered, Lane lane, Lane scratch) const {
    for (std::uint32_t group = 0; group < shape_.g; ++group) {
      for (std::uint32_t chain = covered; chain < chains_; ++chain) {
        add_to_nodes(schedule, slot, mirror(group, chain - covered), scratch, head(group, chain),
                     tail(group, chain), lane);
      }
    }
  }

  /// Nodes `first` to `last` must be in one group, so that they all receive from one coupler.
  void add_to_nodes(Schedule& schedule, Slot slot, NodeId from, Lane out, NodeId first, NodeId last,
                    Lane in) const {
    const std::uint32_t packet = schedule.new_packet();
    schedule.send(from, slot, shape_.group_of(first), out, packet);
    for (NodeId node = first; node <= last; ++node)
      schedule.receive(node, slot, shape_.group_of(from), in, packet, hal::Action::take_add);
  }

  PopsShape shape_;
  std::uint32_t length_;
  std::uint32_t chains_;
};

}  // namespace

Plan plan_pops_prefix_sum(PopsShape shape, const Collective& scan) {
  const GroupScan chained(shape, 1);
  const GroupScan mirrored(shape, shape.g);
  const std::uint64_t lanes = scan.lanes.size();
  // The last node computes the total, so the lower bounds for a sum apply.
  const std::uint64_t frames_per_slot = std::min(shape.nodes(), shape.g * shape.g);
  Plan plan{scan.algorithm, Schedule(shape.nodes()), std::nullopt,
            std::max<std::uint64_t>(ceil_log2(shape.nodes()),
                                    ceil_div(lanes * (shape.nodes() - 1), frames_per_slot))};
  if (plan.algorithm == "auto") plan.algorithm = chained.slots() <= mirrored.slots() ? "chained" : "mirrored";
  if (plan.algorithm == "chained") plan.formula = {"m (d - 1 + ceil(log g))", lanes * chained.slots()};

  const GroupScan& chosen = plan.algorithm == "chained" ? chained : mirrored;
  Slot slot = 0;
  for (const Lane lane : scan.lanes) {
    chosen.plan(plan.schedule, slot, lane, lane.moved_by(scan.row_cells));
    slot += chosen.slots();
  }
  return plan;
}

}  // namespace lightloom::planning
