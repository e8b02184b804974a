#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "lightloom/models/core/context.hpp"
#include "lightloom/models/core/fabric_multiplexer.hpp"

namespace lightloom::core {

/// Sends packets through other nodes while a failure blocks their direct path. A relaying node's NIC receives
/// the whole packet, checks it, and sends it on as one of its own.
class RelayedFabric final : public FabricProxy, PacketSink {
 public:
  RelayedFabric(Context& context, Fabric& fabric);

  void inject(PacketPtr packet) override;
  bool carries_size_only_packets() const override { return direct_.carries_size_only_packets(); }

  /// Counted once per relaying node.
  std::uint64_t relayed_packets() const { return relayed_packets_; }

 private:
  /// The original ends of a packet that is being relayed, and the delays of its earlier hops.
  struct Route {
    NodeId source = 0;
    NodeId destination = 0;
    Delays delays;
  };

  void send_on(NodeId from, const Packet& packet);
  /// The first node after `from` on a path with the fewest relays.
  std::optional<NodeId> next_node(NodeId from, NodeId destination);
  std::optional<NodeId> search(NodeId from, NodeId destination) const;
  /// Gives a relayed packet its original ends, and forgets its route.
  PacketPtr restored(PacketPtr packet);

  void arrived_at(NodeId node, PacketPtr packet) override;
  void arrived(PacketPtr packet) override { arrived_at(packet->destination, packet); }
  void lost(PacketPtr packet, const std::string& reason) override { sink().lost(restored(packet), reason); }
  void no_path(PacketPtr packet, const std::string& reason) override {
    sink().no_path(restored(packet), reason);
  }

  Context& context_;
  Fabric& direct_;
  std::unordered_map<std::uint64_t, Route> routes_;                      ///< By packet ID.
  std::unordered_map<std::uint64_t, std::optional<NodeId>> next_nodes_;  ///< By pair of nodes.
  Time next_nodes_expire_ = 0;
  std::uint64_t relayed_packets_ = 0;
};

}  // namespace lightloom::core
