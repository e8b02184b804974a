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

/// A bidirectional link.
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
  std::vector<std::uint32_t> parameters;  ///< The numbers in the name, such as {8, 8} for mesh:8x8.
  std::vector<std::uint32_t> processors;  ///< The count per router. Processors are numbered in router order.
  std::vector<Link> links;                ///< In ascending order.
  std::vector<std::string> labels;        ///< Router names from a file; empty if the file uses numbers.

  Router routers() const { return static_cast<Router>(processors.size()); }
  /// The router of each processor.
  std::vector<Router> processor_routers() const;
  /// The router's name in messages: its label, or else its number.
  std::string label(Router router) const { return labels.empty() ? std::to_string(router) : labels[router]; }
};

/// Builds a custom topology with one processor per router. Duplicate links are merged. Throws BadInput for a
/// self-loop or an out-of-range router.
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

/// The shortest distance in links to each router, or `unreachable`.
std::vector<std::uint32_t> distances_from(const Adjacency& adjacency, Router source);

/// Throws BadInput, naming two routers, unless all routers with processors are connected.
void require_connected(const Topology& topology);

/// Throws BadInput, naming two topologies, unless all have the same routers.
void require_same_routers(std::span<const Topology> topologies);

}  // namespace lightloom::topology
