#include "lightloom/models/core/relayed_fabric.hpp"

#include <utility>
#include <vector>

namespace lightloom::core {

RelayedFabric::RelayedFabric(Context& context, Fabric& fabric)
    : FabricProxy(fabric), context_(context), direct_(fabric) {
  fabric.attach(*this);
}

void RelayedFabric::inject(PacketPtr packet) {
  if (direct_.has_direct_path(packet->source, packet->destination)) return direct_.inject(std::move(packet));
  routes_[packet->id] = {packet->source, packet->destination};
  send_on(packet->source, *packet);
}

void RelayedFabric::send_on(NodeId from, const Packet& packet) {
  const NodeId destination = routes_.at(packet.id).destination;
  PacketPtr copy = context_.packets.make();
  static_cast<PacketHeader&>(*copy) = packet;
  copy->payload = packet.payload;
  copy->delays = {};
  copy->fabric_state = 0;
  const std::optional<NodeId> next = next_node(from, destination);
  if (!next) {
    return context_.failures.report_no_path(*this, std::move(copy),
                                            "failures have left no path from node " + std::to_string(from) +
                                                " to node " + std::to_string(destination));
  }
  copy->source = from;
  copy->destination = *next;
  direct_.inject(std::move(copy));
}

std::optional<NodeId> RelayedFabric::next_node(NodeId from, NodeId destination) {
  if (direct_.has_direct_path(from, destination)) return destination;
  if (context_.now() >= next_nodes_expire_) {
    next_nodes_.clear();
    next_nodes_expire_ = context_.failures.next_detection();
  }
  const auto [entry, is_new] = next_nodes_.try_emplace(std::uint64_t{from} << 32 | destination);
  if (is_new) entry->second = search(from, destination);
  return entry->second;
}

// A breadth-first search that scans only the nodes not yet reached, because nearly all pairs have a direct
// path.
std::optional<NodeId> RelayedFabric::search(NodeId from, NodeId destination) const {
  // Each pair starts at a node of its own, which spreads the relayed traffic.
  const std::uint64_t start = Random(0, "relay", std::uint64_t{from} << 32 | destination).below(nodes());
  struct Reached {
    NodeId node;
    NodeId first_hop;
  };
  std::vector<Reached> reached;
  std::vector<NodeId> unreached;
  for (NodeId count = 0; count < nodes(); ++count) {
    const auto node = static_cast<NodeId>((start + count) % nodes());
    if (node == from || node == destination) continue;
    if (!direct_.has_direct_path(from, node)) {
      unreached.push_back(node);
    } else if (direct_.has_direct_path(node, destination)) {
      return node;
    } else {
      reached.push_back({node, node});
    }
  }
  for (std::size_t head = 0; head < reached.size(); ++head) {
    const Reached relay = reached[head];
    if (direct_.has_direct_path(relay.node, destination)) return relay.first_hop;
    std::erase_if(unreached, [&](NodeId node) {
      const bool is_next = direct_.has_direct_path(relay.node, node);
      if (is_next) reached.push_back({node, relay.first_hop});
      return is_next;
    });
  }
  return std::nullopt;
}

PacketPtr RelayedFabric::restored(PacketPtr packet) {
  if (const auto route = routes_.extract(packet->id)) {
    packet->source = route.mapped().source;
    packet->destination = route.mapped().destination;
    packet->delays = route.mapped().delays;
  }
  return packet;
}

void RelayedFabric::arrived_at(NodeId node, PacketPtr packet) {
  const auto route = routes_.find(packet->id);
  if (route == routes_.end()) return sink().arrived_at(node, std::move(packet));
  Delays& delays = route->second.delays;
  delays.arbitration += packet->delays.arbitration;
  delays.serialisation += packet->delays.serialisation;
  delays.flight += packet->delays.flight;
  if (node == route->second.destination) return sink().arrived_at(node, restored(std::move(packet)));
  if (!packet->intact()) return lost(std::move(packet), "it fails its CRC at node " + std::to_string(node));
  ++relayed_packets_;
  send_on(node, *packet);
}

}  // namespace lightloom::core
