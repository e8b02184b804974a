#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

namespace lightloom::topology {

using Router = std::uint32_t;

inline constexpr std::uint32_t max_routers = 1 << 20;
inline constexpr std::uint32_t max_links = 1 << 24;

/// A link carries both directions.
struct Link {
  Router low = 0;
  Router high = 0;

  static Link between(Router one, Router other) { return {std::min(one, other), std::max(one, other)}; }
  auto operator<=>(const Link&) const = default;
};

/// generators.hpp gives each family's parameters and its numbering of routers.
enum class Family : std::uint8_t { custom, mesh, torus, hypercube, fat_tree, dragonfly, dragonfly_plus };

/// An undirected graph of routers, with no self-loop and no parallel links.
struct Topology {
  std::string name;
  Family family = Family::custom;
  std::vector<std::uint32_t> parameters;  ///< The numbers in the name, as {8, 8} for mesh:8x8.
  std::vector<std::uint32_t> processors;  ///< On each router. They are numbered router by router.
  std::vector<Link> links;                ///< In ascending order.
  std::vector<std::string> labels;        ///< A file's names for the routers; empty if it numbers them.

  Router routers() const { return static_cast<Router>(processors.size()); }
  /// The router of each processor.
  std::vector<Router> processor_routers() const;
  /// A router as its user knows it.
  std::string label(Router router) const { return labels.empty() ? std::to_string(router) : labels[router]; }
};

/// A custom topology with a processor on each router. A link given twice counts once. A self-loop, or an end
/// that is no router, is BadInput.
Topology from_links(std::string name, Router routers, std::vector<Link> links);

/// Each router's neighbours, in ascending order.
class Adjacency {
 public:
  /// `links` must be in ascending order.
  Adjacency(Router routers, std::span<const Link> links);
  explicit Adjacency(const Topology& topology) : Adjacency(topology.routers(), topology.links) {}

  Router routers() const { return static_cast<Router>(first_.size() - 1); }
  std::span<const Router> of(Router router) const {
    return std::span(neighbours_).subspan(first_[router], degree(router));
  }
  std::uint32_t degree(Router router) const { return first_[router + 1] - first_[router]; }
  bool joins(Router one, Router other) const { return std::ranges::binary_search(of(one), other); }

 private:
  std::vector<std::uint32_t> first_;
  std::vector<Router> neighbours_;
};

inline constexpr std::uint32_t unreachable = std::numeric_limits<std::uint32_t>::max();

/// The links on a shortest path to each router, or `unreachable`.
std::vector<std::uint32_t> distances_from(const Adjacency& adjacency, Router source);

/// Throws BadInput, naming two routers, unless all routers with processors are connected.
void require_connected(const Topology& topology);

/// Throws BadInput, naming two topologies, unless all have the same routers.
void require_same_routers(std::span<const Topology> topologies);

}  // namespace lightloom::topology
