#include "lightloom/models/topology/generators.hpp"

#include <utility>

#include <fmt/core.h>

#include "lightloom/models/support/bad_input.hpp"

namespace lightloom::topology {
namespace {

/// Collects the links of one member of a family.
class Builder {
 public:
  Builder(std::string_view prefix, Family family, const std::vector<std::uint32_t>& parameters)
      : name_(prefix), family_(family), parameters_(parameters) {
    for (std::size_t index = 0; index < parameters.size(); ++index)
      name_ += fmt::format("{}{}", index == 0 ? ':' : 'x', parameters[index]);
    require(!parameters.empty() && std::ranges::min(parameters) > 0, "each number must be at least 1");
  }

  void require(bool holds, std::string_view rule) const {
    if (!holds) throw BadInput(fmt::format("{}: {}", name_, rule));
  }

  /// The counts are doubles so that no product of parameters overflows before it is checked.
  Router set_size(double routers, double links) {
    require(routers <= max_routers, fmt::format("it has more than the limit of {} nodes", max_routers));
    require(links <= max_links, fmt::format("it has more than the limit of {} links", max_links));
    return routers_ = static_cast<Router>(routers);
  }

  void limit_processors(double processors) const {
    require(processors <= max_routers,
            fmt::format("it has more than the limit of {} processors", max_routers));
  }

  void link(Router one, Router other) { links_.push_back({one, other}); }

  Topology finish() {
    Topology topology = from_links(name_, routers_, std::move(links_));
    topology.family = family_;
    topology.parameters = parameters_;
    return topology;
  }

 private:
  std::string name_;
  Family family_;
  std::vector<std::uint32_t> parameters_;
  Router routers_ = 0;
  std::vector<Link> links_;
};

Topology grid(Builder builder, const std::vector<std::uint32_t>& sides, bool wraps) {
  double size = 1;
  double long_sides = 0;
  for (const std::uint32_t side : sides) {
    size *= side;
    long_sides += std::min(side - 1, 2U) / 2.0;
  }
  const Router routers = builder.set_size(size, size * long_sides);
  Router stride = 1;
  for (const std::uint32_t side : sides) {
    for (Router router = 0; router < routers && side > 1; ++router) {
      const bool last = router / stride % side == side - 1;
      if (!last) builder.link(router, router + stride);
      if (last && wraps && side > 2) builder.link(router, router - (side - 1) * stride);
    }
    stride *= side;
  }
  return builder.finish();
}

template <class LinkUpwards>
Topology pods(Builder builder, const FatTreeShape& shape, LinkUpwards link_upwards) {
  builder.require(shape.k % 2 == 0, "K must be even");
  const double half = shape.half();
  builder.set_size(5 * half * half, 4 * half * half * half);
  for (std::uint32_t pod = 0; pod < shape.k; ++pod) {
    for (std::uint32_t plane = 0; plane < shape.half(); ++plane) {
      for (std::uint32_t port = 0; port < shape.half(); ++port) {
        builder.link(shape.aggregation(pod, plane), shape.edge(pod, port));
        builder.link(shape.aggregation(pod, plane), link_upwards(pod, plane, port));
      }
    }
  }
  Topology topology = builder.finish();
  for (Router router = 0; router < shape.routers(); ++router)
    topology.processors[router] = shape.is_edge(router) ? shape.half() : 0;
  return topology;
}

/// A round-robin tournament: in `players` - 1 rounds, each player meets every other once.
std::uint32_t opponent(std::uint32_t player, std::uint32_t round, std::uint32_t players) {
  const std::uint32_t last = players - 1;
  round %= last;
  if (player == last) return round;
  return player == round ? last : (2 * round + last - player) % last;
}

}  // namespace

Topology mesh(const std::vector<std::uint32_t>& sides) {
  return grid({"mesh", Family::mesh, sides}, sides, false);
}

Topology torus(const std::vector<std::uint32_t>& sides) {
  return grid({"torus", Family::torus, sides}, sides, true);
}

Topology hypercube(std::uint32_t dimensions) {
  const std::vector<std::uint32_t> sides(std::min(dimensions, 32U), 2);
  return grid({"hypercube", Family::hypercube, {dimensions}}, sides, false);
}

std::vector<std::uint32_t> grid_sides(const Topology& topology) {
  std::vector<std::uint32_t> sides;
  if (topology.family == Family::hypercube) sides.assign(topology.parameters[0], 2);
  if (topology.family == Family::mesh || topology.family == Family::torus) sides = topology.parameters;
  return sides;
}

Topology fat_tree(std::uint32_t k) {
  const FatTreeShape shape{k};
  return pods({"fat-tree", Family::fat_tree, {k}}, shape,
              [&](std::uint32_t /*pod*/, std::uint32_t plane, std::uint32_t port) {
                return shape.core(plane, port);
              });
}

Topology dragonfly_plus(std::uint32_t k) {
  const FatTreeShape shape{k};
  return pods({"dragonfly-plus", Family::dragonfly_plus, {k}}, shape,
              [&](std::uint32_t pod, std::uint32_t plane, std::uint32_t port) {
                return shape.aggregation(opponent(pod, plane * shape.half() + port, k), plane);
              });
}

Topology dragonfly(const DragonflyShape& shape) {
  Builder builder("dragonfly", Family::dragonfly, {shape.processors, shape.group_size, shape.globals});
  const double group_size = shape.group_size;
  const double size = group_size * (group_size * shape.globals + 1);
  const Router routers = builder.set_size(size, size * (group_size - 1 + shape.globals) / 2);
  builder.limit_processors(size * shape.processors);
  for (Router router = 0; router < routers; ++router) {
    for (Router other = router + 1; other % shape.group_size != 0; ++other) builder.link(router, other);
  }
  for (std::uint32_t from = 0; from < shape.groups(); ++from) {
    for (std::uint32_t to = 0; to < from; ++to)
      builder.link(shape.gateway(from, to), shape.gateway(to, from));
  }
  Topology topology = builder.finish();
  topology.processors.assign(routers, shape.processors);
  return topology;
}

Topology crossbar(std::uint32_t processors) {
  Builder builder("crossbar", Family::crossbar, {processors});
  builder.set_size(1, 0);
  builder.limit_processors(processors);
  Topology topology = builder.finish();
  topology.processors = {processors};
  return topology;
}

Topology leaf_spine(std::uint32_t leaves, std::uint32_t spines, std::uint32_t processors_per_leaf) {
  Builder builder("leaf-spine", Family::leaf_spine, {leaves, spines, processors_per_leaf});
  const double leaf_count = leaves;
  const Router routers = builder.set_size(leaf_count + spines, leaf_count * spines);
  builder.limit_processors(leaf_count * processors_per_leaf);
  for (Router leaf = 0; leaf < leaves; ++leaf) {
    for (Router spine = leaves; spine < routers; ++spine) builder.link(leaf, spine);
  }
  Topology topology = builder.finish();
  topology.processors.assign(leaves, processors_per_leaf);
  topology.processors.resize(routers);
  return topology;
}

bool is_local_link(const Topology& topology, Link link) {
  if (topology.family == Family::dragonfly)
    return link.low / topology.parameters[1] == link.high / topology.parameters[1];
  return has_pods(topology.family) && FatTreeShape{topology.parameters[0]}.is_edge(link.high);
}

}  // namespace lightloom::topology
