#pragma once

#include <deque>
#include <vector>

#include "lightloom/models/core/fabric.hpp"
#include "lightloom/models/core/module_array.hpp"
#include "lightloom/models/devices/degraded_paths.hpp"
#include "lightloom/models/fabrics/highway/highway_config.hpp"

namespace lightloom::fabrics {

/// A ring of smart-pixel arrays on free-space buses. Every pair of nodes has its own logical link, which is
/// optical from end to end.
class HighwayNetwork : public sc_core::sc_module, public core::Fabric {
 public:
  HighwayNetwork(const sc_core::sc_module_name& name, core::Context& context, const HighwayConfig& config);

  core::NodeId nodes() const override { return static_cast<core::NodeId>(by_node_.size()); }
  std::uint32_t payload_bytes() const override { return config_.packet_bytes; }
  void inject(core::PacketPtr packet) override;
  bool carries_size_only_packets() const override { return true; }
  core::Time reply_delay(core::NodeId source, core::NodeId destination) const override;
  std::vector<core::ResourceUse> usage() const override;
  bool has_direct_path(core::NodeId source, core::NodeId destination) const override;
  core::NodeBuffer* buffer(core::NodeId node) override { return by_node_[node]; }

  const devices::SmartPixelArray& array(core::NodeId node) const { return arrays_[node]; }

 private:
  struct Span {
    core::Time flight = 0;  ///< Includes the latency of forward error correction.
    core::ErrorRate error_rate;
  };

  /// Connects one array's output to its host.
  struct HostLink final : devices::LightSink {
    HostLink(HighwayNetwork& owner, core::NodeId host) : network(owner), node(host) {}
    void shine(std::uint32_t /*source*/, const devices::Light& light) override {
      network.sink().arrived_at(node, light.packet);
    }

    HighwayNetwork& network;
    core::NodeId node;
  };

  void along_highway(std::uint32_t destination, const devices::Light& light);
  const Span& span(core::NodeId from, core::NodeId to) const {
    return spans_[devices::ring_distance(from, to, nodes())];
  }

  core::Context& context_;
  HighwayConfig config_;
  devices::DegradedPaths degraded_;
  core::Time electrical_delay_;  ///< The latency of both host links and the arrays.
  std::vector<Span> spans_;      ///< Indexed by distance.
  devices::Wiring<HighwayNetwork, &HighwayNetwork::along_highway> relays_{*this};
  std::deque<HostLink> hosts_;
  core::ModuleArray<devices::SmartPixelArray> arrays_{"array"};
  std::vector<devices::SmartPixelArray*> by_node_;
};

}  // namespace lightloom::fabrics
