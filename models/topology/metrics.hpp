#pragma once

#include "lightloom/models/support/progress.hpp"
#include "lightloom/models/topology/topology.hpp"

namespace lightloom::topology {

/// Distances in links between distinct routers that have processors.
struct Distances {
  bool connected = true;  ///< If false, the other fields are meaningless.
  std::uint32_t diameter = 0;
  double mean = 0;
  /// False for a graph too large to search from every router. The diameter is then a lower bound, and the
  /// mean an estimate.
  bool exact = true;
};

Distances distances_of(const Topology& topology);
Distances distances_of(const Topology& topology, const ProgressCallback& progress);

/// Bounds on the minimum number of links whose removal splits the routers with processors into halves, as
/// evenly as their count allows. The other routers may go to either side.
struct Bisection {
  std::uint64_t at_least = 0;
  std::uint64_t at_most = 0;

  bool exact() const { return at_least == at_most; }
};

Bisection bisection_of(const Topology& topology);

}  // namespace lightloom::topology
