#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace lightloom::core {
class Random;
}
namespace lightloom::topology {
struct Topology;
}

namespace lightloom::fabrics {

class Routing;

/// A routing algorithm, as it is registered under a name. `vcs` is the number of virtual channels per port.
struct RoutingAlgorithm {
  std::string name;
  std::string help;
  /// Called once per topology of a run. The topology outlives the routing.
  std::function<std::unique_ptr<Routing>(const topology::Topology&, std::uint32_t vcs, core::Random)> make;
  /// Optional. Throws BadInput unless the algorithm can route the topology free of deadlock.
  std::function<void(const topology::Topology&, std::uint32_t vcs)> check;
  /// Optional. The name for the result, if the method depends on the topology.
  std::function<std::string(const topology::Topology&)> method;
  /// Whether `make` accepts what is left of a topology when links are down: a graph of the `custom` family
  /// that may be disconnected. If not, or if `check` refuses that graph, `shortest` takes over meanwhile.
  bool routes_any_graph = false;

  std::string name_on(const topology::Topology& topology) const { return method ? method(topology) : name; }
};

std::vector<RoutingAlgorithm> built_in_routing_algorithms();

}  // namespace lightloom::fabrics
