#pragma once

#include <map>
#include <utility>
#include <vector>

#include "lightloom/models/core/fabric.hpp"
#include "lightloom/models/fabrics/packet/link_models.hpp"
#include "lightloom/models/fabrics/packet/switch_bank.hpp"

namespace lightloom::fabrics {

/// The ports of every router, and what each is connected to. A router's node ports come first, then its fixed
/// links, then the ports wired to switches. Port addresses are consecutive across all routers.
class PortMap {
 public:
  enum class Kind : std::uint8_t { node, fixed, switched };
  static constexpr std::uint32_t nowhere = ~std::uint32_t{0};
  static constexpr std::uint16_t no_port = 0xffff;

  struct Port {
    core::Time delay = 0;          ///< Latency to the far end.
    core::Time busy = 0;           ///< Busy time since the latest `connect`.
    topology::Router router = 0;   ///< The router that owns the port.
    std::uint32_t peer = nowhere;  ///< The router or node at the far end.
    std::uint32_t end = 0;         ///< For a switched port, its end of the SwitchBank.
    std::uint16_t peer_port = 0;
    Kind kind = Kind::node;
    bool is_plain = true;  ///< False if its link is optical or has a length.
  };
  struct Attachment {
    topology::Router router;
    std::uint16_t port;
  };

  /// Both arguments must outlive the PortMap.
  PortMap(const PacketConfig& config, const SwitchBank& switches);

  /// Updates the switched ports after the switches have been set for `topology`.
  void connect(const topology::Topology& topology);

  /// Makes `towards` number each router's neighbours over these links alone. They are ascending indices into
  /// the links of the connected topology.
  void use_links(std::span<const std::uint32_t> links);

  Port& operator[](std::uint32_t address) { return ports_[address]; }
  const Port& operator[](std::uint32_t address) const { return ports_[address]; }

  /// One entry per link of the connected topology.
  const std::vector<LinkModel>& links() const { return links_; }
  const LinkModel& link_at(std::uint32_t address) const { return links_[link_of_port_[address]]; }
  /// The port at a link's lower-numbered router.
  const Port& port_of_link(std::uint32_t link) const { return ports_[port_of_link_[link]]; }
  std::uint32_t first_address(topology::Router router) const { return first_[router]; }
  std::uint32_t ports_of(topology::Router router) const { return first_[router + 1] - first_[router]; }

  core::NodeId nodes() const { return static_cast<core::NodeId>(nodes_.size()); }
  Attachment of_node(core::NodeId node) const { return nodes_[node]; }
  core::Time host_delay(core::NodeId node) const { return ports_[address_of(nodes_[node])].delay; }
  Attachment of_end(std::uint32_t end) const { return ends_[end]; }
  /// The port that leads to a neighbour. `neighbour` indexes the router's neighbours in ascending order.
  /// Returns `no_port` if there is no such neighbour.
  std::uint16_t towards(topology::Router router, std::uint16_t neighbour) const {
    return neighbour < ports_of(router) ? towards_[first_[router] + neighbour] : no_port;
  }

  bool has_parallel_links() const { return has_parallel_links_; }
  /// Among the links that run beside the one to `neighbour`, the port with the least work ahead of it.
  std::uint16_t least_loaded_towards(topology::Router router, std::uint16_t neighbour,
                                     const devices::PacketRouterCore& state) const;

  core::Time receiver_busy_time(core::NodeId node) const { return ports_[address_of(nodes_[node])].busy; }
  /// Returns one entry per direction of every link in any of the topologies. Parallel links share one, with
  /// their mean.
  /// `routers` add the time for which they have sent straight to each other.
  std::vector<core::ResourceUse> link_usage(std::span<const devices::PacketRouterCore> routers = {}) const;

 private:
  using BusyTimes = std::map<std::pair<topology::Router, topology::Router>, core::Time>;

  std::uint32_t address_of(Attachment attachment) const {
    return first_[attachment.router] + attachment.port;
  }
  void join(Attachment from, Attachment to);
  void assign_links(const topology::Topology& topology);

  const PacketConfig& config_;
  const SwitchBank& switches_;
  std::vector<std::uint32_t> first_;
  std::vector<Port> ports_;
  std::vector<std::uint16_t> towards_;
  std::vector<LinkModel> links_;
  std::vector<std::uint32_t> link_of_port_;
  std::vector<std::uint32_t> port_of_link_;
  bool has_parallel_links_ = false;
  std::vector<Attachment> nodes_;
  std::vector<Attachment> ends_;
  BusyTimes earlier_;  ///< Busy times of switched links before the latest `connect`.
};

}  // namespace lightloom::fabrics
