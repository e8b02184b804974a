#include "lightloom/models/planning/switches/port_clusters.hpp"

#include <functional>
#include <map>
#include <queue>
#include <tuple>

namespace lightloom::planning::crosspoint {
namespace {

/// Port counts on the left and right sides of a switch.
using SideCounts = std::array<std::size_t, 2>;

struct PortCluster {
  std::vector<Port> ports;
  SideCounts load{};  ///< Includes the ports used by cables.

  std::size_t size() const { return load[0] + load[1]; }
};

class ClusterGrower {
 public:
  ClusterGrower(const PortGraph& graph, std::size_t radix)
      : radix_(radix), partners_(graph.owners.size()), states_(partners_.size()) {
    for (const PortGraph::Join& join : graph.joins) {
      partners_[join.one].push_back(join.other);
      partners_[join.other].push_back(join.one);
    }
  }

  bool is_placed(Port port) const { return states_[port].placed; }
  std::uint32_t side_of(Port port) const { return states_[port].side; }

  /// Repeatedly adds the port with the most partners in the cluster until the switch is full, then keeps the
  /// longest prefix that fits. An oversized cluster may fit again later, when added ports make its cables
  /// unnecessary.
  PortCluster grow(Port seed) {
    ++growth_;
    PortCluster cluster;
    SideCounts load{};
    std::size_t kept = 0;
    std::priority_queue<std::tuple<std::size_t, std::int64_t, Port>> candidates;
    std::int64_t age = 0;
    for (candidates.emplace(0, age, seed); !candidates.empty() && cluster.ports.size() < 2 * radix_;) {
      const Port port = std::get<Port>(candidates.top());
      candidates.pop();
      if (is_inside(port)) continue;
      add_to_cluster(port, load);
      cluster.ports.push_back(port);
      if (std::max(load[0], load[1]) <= radix_) {
        kept = cluster.ports.size();
        cluster.load = load;
      }
      for (const Port partner : partners_[port]) {
        if (is_placed(partner) || is_inside(partner)) continue;
        const SideCounts inside = partners_inside(partner);
        candidates.emplace(std::max(inside[0], inside[1]), --age, partner);
      }
    }
    cluster.ports.resize(kept);
    for (const Port port : cluster.ports) states_[port].placed = true;
    return cluster;
  }

 private:
  struct State {
    std::size_t growth = 0;
    std::uint32_t side = 0;
    bool placed = false;
  };

  bool is_inside(Port port) const { return states_[port].growth == growth_; }

  SideCounts partners_inside(Port port) const {
    SideCounts inside{};
    for (const Port partner : partners_[port]) inside[side_of(partner)] += is_inside(partner) ? 1 : 0;
    return inside;
  }

  /// A partner on the opposite side no longer needs its cable port. Every other partner needs one.
  void add_to_cluster(Port port, SideCounts& load) {
    const SideCounts inside = partners_inside(port);
    const std::uint32_t side = inside[0] > inside[1] ? 1 : 0;
    const std::size_t facing = inside[1 - side];
    load[side] = load[side] + 1 - facing;
    load[1 - side] += partners_[port].size() - facing;
    states_[port] = {growth_, side};
  }

  std::size_t radix_;
  std::vector<std::vector<Port>> partners_;
  std::vector<State> states_;
  std::size_t growth_ = 0;
};

/// Two-dimensional best-fit packing, in which a cluster's sides may be swapped.
class SwitchPacker {
 public:
  explicit SwitchPacker(std::size_t radix) : radix_(radix) {}

  /// Returns the placement of the cluster's left side.
  Placement place(const SideCounts& load) {
    auto best = by_free_ports_.end();
    std::uint32_t side = 0;
    for (auto entry = by_free_ports_.begin(); entry != by_free_ports_.end(); ++entry) {
      const SideCounts& free_ports = entry->first;
      const std::uint32_t turn = (free_ports[0] >= free_ports[1]) == (load[0] >= load[1]) ? 0 : 1;
      if (load[0] > free_ports[turn] || load[1] > free_ports[1 - turn]) continue;
      if (best != by_free_ports_.end() && best->first[0] + best->first[1] <= free_ports[0] + free_ports[1])
        continue;
      best = entry;
      side = turn;
    }
    if (best == by_free_ports_.end()) best = by_free_ports_.insert({{radix_, radix_}, {switches_++}}).first;
    SideCounts free_ports = best->first;
    const std::uint32_t chosen = best->second.back();
    best->second.pop_back();
    if (best->second.empty()) by_free_ports_.erase(best);
    free_ports[side] -= load[0];
    free_ports[1 - side] -= load[1];
    by_free_ports_[free_ports].push_back(chosen);
    return {chosen, side};
  }

 private:
  std::size_t radix_;
  std::uint32_t switches_ = 0;
  std::map<SideCounts, std::vector<std::uint32_t>> by_free_ports_;
};

}  // namespace

std::optional<std::vector<Placement>> pack_clusters(const PortGraph& graph, std::uint32_t radix) {
  ClusterGrower grower(graph, radix);
  std::vector<PortCluster> clusters;
  for (Port port = 0; port < graph.owners.size(); ++port) {
    if (!grower.is_placed(port) && clusters.emplace_back(grower.grow(port)).ports.empty())
      return std::nullopt;
  }
  std::ranges::stable_sort(clusters, std::greater(), &PortCluster::size);

  SwitchPacker packer(radix);
  std::vector<Placement> placements(graph.owners.size());
  for (const PortCluster& cluster : clusters) {
    const Placement left = packer.place(cluster.load);
    for (const Port port : cluster.ports)
      placements[port] = grower.side_of(port) == 0 ? left : left.opposite();
  }
  return placements;
}

}  // namespace lightloom::planning::crosspoint
