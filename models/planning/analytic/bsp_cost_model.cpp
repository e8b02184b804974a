#include "lightloom/models/planning/analytic/bsp_cost_model.hpp"

#include <algorithm>
#include <cmath>

namespace lightloom::planning {
namespace bsp_constant {

constexpr double light_m_per_ns = 0.299792458;
constexpr double merge = 4;        ///< The paper's a.
constexpr double quicksort = 2.8;  ///< The paper's c and d.

}  // namespace bsp_constant

double channel_gbps_at(const HighwayOptics& optics, std::uint32_t distance) {
  return optics.channel_gbps * std::pow(optics.relay_efficiency, distance);
}

double flight_ns(const HighwayOptics& optics, double distance) {
  return distance * optics.spacing_m / bsp_constant::light_m_per_ns;
}

double link_bandwidth_gbps(const HighwayOptics& optics, std::uint32_t nodes) {
  const double efficiency = optics.relay_efficiency;
  const double groups = farthest_distance(nodes);
  const double farthest = std::pow(efficiency, groups);
  const double share = efficiency == 1 ? 1 / groups : farthest * (1 - efficiency) / (1 - farthest);
  return optics.channel_gbps * optics.transceivers * optics.buses / 2 * share;
}

double link_latency_ns(const HighwayOptics& optics, std::uint32_t nodes) {
  return optics.array_ns + flight_ns(optics, nodes / 2.0);
}

std::uint32_t max_nodes(const HighwayOptics& optics, double link_gbps) {
  // Each other node takes at least one transceiver.
  std::uint32_t nodes = 0;
  while (nodes <= optics.transceivers && link_bandwidth_gbps(optics, nodes + 1) >= link_gbps) ++nodes;
  return nodes;
}

Channel effective_channel(const BspMachine& machine, Overlap overlap, double messages) {
  const double crossings = (overlap.r < 1 ? 1 : 0) + (overlap.s < 1 ? 1 : 0);
  return {1 / ((2 - overlap.r - overlap.s) / machine.host.gbps + 1 / machine.link.gbps),
          machine.host.latency_ns * crossings / messages + machine.link.latency_ns};
}

double program_ns(std::span<const SuperstepCost> supersteps, double barrier_ns) {
  double total = 0;
  for (const SuperstepCost& step : supersteps) total += step.work_ns + step.exchange_ns + barrier_ns;
  return total;
}

Channel cluster_pair(const ClusterSwitch& cluster, std::uint32_t nodes) {
  return {cluster.gbps / std::max(1.0, nodes * (nodes - 1.0) / 2), cluster.latency_ns};
}

double sort_operations(const SortProblem& sort) {
  const double each = sort.keys / sort.nodes;
  return bsp_constant::quicksort * each * std::log2(std::max(each, 1.0)) +
         1.5 * bsp_constant::merge * each * std::log2(3 * sort.nodes);
}

double sort_communication_ns(const BspMachine& machine, const SortProblem& sort, Overlap overlap) {
  const double blocks = 3 * sort.nodes;
  const double block_bits = sort.key_bits * sort.keys / (sort.nodes * sort.nodes);
  return effective_channel(machine, overlap, blocks).ns_per_bit(block_bits) * block_bits * blocks;
}

double sort_ns(const BspMachine& machine, const SortProblem& sort, Overlap overlap, double barrier_ns) {
  return sort_operations(sort) * machine.operation_ns + sort_communication_ns(machine, sort, overlap) +
         3 * barrier_ns;
}

std::optional<std::uint32_t> min_run_log2(const BspMachine& machine, double key_bits) {
  for (std::uint32_t y = 1; y <= 30; ++y) {
    const double keys = std::exp2(y);
    if (bsp_constant::quicksort * keys * y * machine.operation_ns >=
        machine.host.transfer_ns(key_bits * keys))
      return y;
  }
  return std::nullopt;
}

std::optional<std::uint32_t> min_merge_blocks(const BspMachine& machine, const SortProblem& sort) {
  for (std::uint32_t k = 2; k <= 3 * sort.nodes; ++k) {
    const double keys = k * sort.keys / (sort.nodes * sort.nodes);
    const double merge_ns = bsp_constant::merge / 2 * keys * std::log2(k) * machine.operation_ns;
    if (merge_ns >= machine.host.transfer_ns(sort.key_bits * keys)) return k;
  }
  return std::nullopt;
}

Overlap sort_overlap(const SortProblem& sort, std::optional<std::uint32_t> y,
                     std::optional<std::uint32_t> k) {
  return {k ? std::max(0.0, 1 - *k / (3 * sort.nodes)) : 0,
          y ? std::max(0.0, 1 - sort.nodes * std::exp2(*y) / sort.keys) : 0};
}

}  // namespace lightloom::planning
