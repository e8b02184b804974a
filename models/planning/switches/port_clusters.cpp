#include "lightloom/models/planning/switches/port_clusters.hpp"

#include <functional>
#include <map>
#include <queue>
#include <tuple>

namespace lightloom::planning::crosspoint {
namespace {

/// Ports on the left and on the right.
using SideCounts = std::array<std::size_t, 2>;

struct PortCluster {
  std::vector<Port> ports;
  SideCounts load{};  ///< With the ends of cables.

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

  /// Adds the port with the most partners inside until the switch is full, and keeps the longest start that
  /// fits: a cluster that is too large with its cables may fit again when it has closed on itself.
  PortCluster grow(Port seed) {
    ++growth_;
    PortCluster cluster;
    SideCounts load{};
    std::size_t kept = 0;
    std::priority_queue<std::tuple<std::size_t, std::int64_t, Port>> offers;
    std::int64_t age = 0;
    for (offers.emplace(0, age, seed); !offers.empty() && cluster.ports.size() < 2 * radix_;) {
      const Port port = std::get<Port>(offers.top());
      offers.pop();
      if (is_inside(port)) continue;
      seat(port, load);
      cluster.ports.push_back(port);
      if (std::max(load[0], load[1]) <= radix_) {
        kept = cluster.ports.size();
        cluster.load = load;
      }
      for (const Port partner : partners_[port]) {
        if (is_placed(partner) || is_inside(partner)) continue;
        const SideCounts inside = partners_inside(partner);
        offers.emplace(std::max(inside[0], inside[1]), --age, partner);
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

  /// A partner that faces the port gives up a cable's end; each other partner needs one.
  void seat(Port port, SideCounts& load) {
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

/// Best fit in two dimensions, where a cluster may be turned round.
class SwitchShelf {
 public:
  explicit SwitchShelf(std::size_t radix) : radix_(radix) {}

  /// Where the cluster's left side goes.
  Seat place(const SideCounts& load) {
    auto best = by_room_.end();
    std::uint32_t side = 0;
    for (auto entry = by_room_.begin(); entry != by_room_.end(); ++entry) {
      const SideCounts& room = entry->first;
      const std::uint32_t turn = (room[0] >= room[1]) == (load[0] >= load[1]) ? 0 : 1;
      if (load[0] > room[turn] || load[1] > room[1 - turn]) continue;
      if (best != by_room_.end() && best->first[0] + best->first[1] <= room[0] + room[1]) continue;
      best = entry;
      side = turn;
    }
    if (best == by_room_.end()) best = by_room_.insert({{radix_, radix_}, {switches_++}}).first;
    SideCounts room = best->first;
    const std::uint32_t chosen = best->second.back();
    best->second.pop_back();
    if (best->second.empty()) by_room_.erase(best);
    room[side] -= load[0];
    room[1 - side] -= load[1];
    by_room_[room].push_back(chosen);
    return {chosen, side};
  }

 private:
  std::size_t radix_;
  std::uint32_t switches_ = 0;
  std::map<SideCounts, std::vector<std::uint32_t>> by_room_;
};

}  // namespace

std::optional<std::vector<Seat>> pack_clusters(const PortGraph& graph, std::uint32_t radix) {
  ClusterGrower grower(graph, radix);
  std::vector<PortCluster> clusters;
  for (Port port = 0; port < graph.owners.size(); ++port) {
    if (!grower.is_placed(port) && clusters.emplace_back(grower.grow(port)).ports.empty())
      return std::nullopt;
  }
  std::ranges::stable_sort(clusters, std::greater(), &PortCluster::size);

  SwitchShelf shelf(radix);
  std::vector<Seat> seats(graph.owners.size());
  for (const PortCluster& cluster : clusters) {
    const Seat left = shelf.place(cluster.load);
    for (const Port port : cluster.ports) seats[port] = grower.side_of(port) == 0 ? left : left.opposite();
  }
  return seats;
}

}  // namespace lightloom::planning::crosspoint
