#pragma once

#include <string>

#include "lightloom/models/topology/metrics.hpp"
#include "lightloom/platforms/scenario/value.hpp"

namespace lightloom::report {

/// A topology's metrics, as text or as fields. docs/reference/topologies.md lists them.
class TopologyReport {
 public:
  explicit TopologyReport(const topology::Topology& topology);

  scenario::Value fields() const;
  std::string text() const;

 private:
  const topology::Topology& topology_;
  std::uint32_t min_degree_ = topology::max_routers;
  std::uint32_t max_degree_ = 0;
  std::size_t parallel_links_ = 0;
  std::optional<double> longest_link_m_;
  std::optional<double> slowest_link_ns_;
  std::uint32_t slowest_link_cycles_ = 0;
  topology::Distances distances_;
  topology::Bisection bisection_;
};

}  // namespace lightloom::report
