#include <bit>
#include <map>
#include <vector>

#include "lightloom/models/planning/pops/pops_pipelined_sums.hpp"

namespace lightloom::planning {
namespace {

/// The powers of a generator of the field with `size` elements, as polynomials over GF(2).
std::vector<std::uint32_t> field_powers(std::uint32_t size) {
  for (std::uint32_t modulus = size + 1;; modulus += 2) {
    std::vector<std::uint32_t> powers;
    std::uint32_t power = 1;
    do {
      powers.push_back(power);
      power <<= 1;
      if (power >= size) power ^= modulus;
    } while (power != 1);
    if (powers.size() == size - 1) return powers;
  }
}

/// Arranges all nodes except node 0 in a ring, so that the steps of any one length 2^k all use different
/// couplers, and none uses the coupler from group 0 to itself. Position x is in the group given by the field
/// trace of the generator's x-th power, and position 0 is in group 0.
std::vector<NodeId> ring_of_nodes(PopsShape shape) {
  const std::vector<std::uint32_t> powers = field_powers(shape.nodes());
  std::map<std::uint32_t, NodeId> next_node_of_trace{{0, 1}};
  std::vector<NodeId> ring;
  for (std::size_t place = 0; place < powers.size(); ++place) {
    const std::uint32_t trace = powers[place] ^ powers[place * shape.g % powers.size()];
    const auto new_group = static_cast<std::uint32_t>(next_node_of_trace.size());
    ring.push_back(next_node_of_trace.try_emplace(trace, shape.node(new_group, 0)).first->second++);
  }
  return ring;
}

}  // namespace

void plan_cyclic_sum(PopsShape shape, const Collective& sum, Plan& plan) {
  const std::vector<NodeId> ring = ring_of_nodes(shape);
  const auto levels = static_cast<std::uint32_t>(std::countr_zero(shape.nodes()));
  for (std::uint32_t index = 0; index < sum.lanes.size(); ++index) {
    // A binomial tree on ranks 0 to n - 1. Each lane's tree is the previous lane's with all positions halved.
    const std::uint32_t turn = levels - index % levels;
    const auto node_of_rank = [&](std::uint64_t rank) {
      return rank == ring.size() ? 0 : ring[((2 * rank + 1) << (turn - 1)) % ring.size()];
    };
    Slot slot = index;
    for (std::uint32_t half = shape.nodes() / 2; half > 0; half /= 2, ++slot) {
      for (std::uint32_t rank = 0; rank < half; ++rank) {
        shape.join(plan.schedule, slot, node_of_rank(rank + half), node_of_rank(rank), sum.lanes[index]);
      }
    }
    plan.holders.push_back(node_of_rank(0));
  }
}

}  // namespace lightloom::planning
