#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <utility>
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

/// What is known of one link besides its ends.
struct LinkProperties {
  std::optional<double> length_m;
  std::optional<double> latency_ns;
  /// The latency in router cycles from `low` to `high`, and back; 0 if it is not known.
  std::array<std::uint32_t, 2> cycles{};

  bool operator==(const LinkProperties&) const = default;
};

/// generators.hpp gives each family's parameters and its numbering of routers.
enum class Family : std::uint8_t {
  custom,
  mesh,
  torus,
  hypercube,
  fat_tree,
  dragonfly,
  dragonfly_plus,
  crossbar,
  leaf_spine
};

/// An undirected graph of routers, with no self-loop.
struct Topology {
  std::string name;
  Family family = Family::custom;
  std::vector<std::uint32_t> parameters;        ///< The numbers in the name, such as {8, 8} for mesh:8x8.
  std::vector<std::uint32_t> processors;        ///< The count per router.
  std::vector<Link> links;                      ///< In ascending order. Parallel links repeat.
  std::vector<std::string> labels;              ///< Router names from a file; empty if the file uses numbers.
  std::vector<LinkProperties> link_properties;  ///< One per link, or empty.
  /// The router of each processor. It is empty if the processors are numbered in router order.
  std::vector<Router> attachments;
  /// The latency in cycles of each processor's link to its router. It is empty if all take one cycle.
  std::vector<std::uint32_t> host_cycles;
  std::vector<std::string> warnings;  ///< What the reader of a file skipped.

  Router routers() const { return static_cast<Router>(processors.size()); }
  /// The router of each processor.
  std::vector<Router> processor_routers() const;
  LinkProperties properties_of(std::size_t link) const {
    return link_properties.empty() ? LinkProperties() : link_properties[link];
  }

  /// The indices of the links between two routers: the first, and one past the last.
  std::pair<std::size_t, std::size_t> links_between(Router one, Router other) const {
    const auto found = std::ranges::equal_range(links, Link::between(one, other));
    return {found.begin() - links.begin(), found.end() - links.begin()};
  }

  /// The router's name in messages: its label, or else its number.
  std::string label(Router router) const { return labels.empty() ? std::to_string(router) : labels[router]; }
};

/// Builds a custom topology with one processor per router. Duplicate links are merged. Throws BadInput for a
/// self-loop or an out-of-range router.
Topology from_links(std::string name, Router routers, std::vector<Link> links);

/// As `from_links`, but duplicates become parallel links. `properties` has one entry per link, or none. Its
/// `cycles` follow the order in which each link's ends are given.
Topology from_parallel_links(std::string name, Router routers, std::vector<Link> links,
                             std::vector<LinkProperties> properties = {});

/// Each router's neighbours, in ascending order. A neighbour appears once per parallel link.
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
  std::size_t links_between(Router one, Router other) const {
    return std::ranges::equal_range(of(one), other).size();
  }

 private:
  std::vector<std::uint32_t> first_;
  std::vector<Router> neighbours_;
};

inline constexpr std::uint32_t unreachable = std::numeric_limits<std::uint32_t>::max();

/// The shortest distance in links to each router, or `unreachable`.
std::vector<std::uint32_t> distances_from(const Adjacency& adjacency, Router source);

/// For each router, the lowest-numbered router that it is connected to.
std::vector<Router> components_of(const Topology& topology);

/// Throws BadInput, naming two routers, unless all routers with processors are connected.
void require_connected(const Topology& topology);

/// Throws BadInput, naming two topologies, unless all have the same routers.
void require_same_routers(std::span<const Topology> topologies);

}  // namespace lightloom::topology
