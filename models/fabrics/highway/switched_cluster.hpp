#pragma once

#include <systemc>
#include <vector>

#include "lightloom/models/core/context.hpp"
#include "lightloom/models/core/fabric.hpp"
#include "lightloom/models/core/pool.hpp"
#include "lightloom/models/devices/serial_link.hpp"
#include "lightloom/models/planning/analytic/bsp_cost_model.hpp"

namespace lightloom::fabrics {

/// The electrical baseline for the highway: hosts that share the bandwidth of one store-and-forward switch.
class SwitchedCluster : public sc_core::sc_module, public core::Fabric {
 public:
  struct Config {
    core::NodeId nodes = 64;
    double host_gbps = 1;
    planning::ClusterSwitch shared;  ///< The latency is measured from host to host.
    std::uint32_t packet_bytes = 2048;
    std::uint32_t framing_bytes = 8;
  };

  SwitchedCluster(const sc_core::sc_module_name& name, core::Context& context, const Config& config);

  core::NodeId nodes() const override { return config_.nodes; }
  std::uint32_t payload_bytes() const override { return config_.packet_bytes; }
  void inject(core::PacketPtr packet) override;
  bool carries_size_only_packets() const override { return true; }
  core::Time reply_delay(core::NodeId /*source*/, core::NodeId /*destination*/) const override {
    return latency_;
  }
  std::vector<core::ResourceUse> usage() const override;
  bool has_direct_path(core::NodeId source, core::NodeId destination) const override {
    return !context_.failures.is_known_down(
        {host_link_id(source), core::router_id(0), host_link_id(destination)});
  }

  static core::PartId host_link_id(core::NodeId node) { return core::part_id(core::PartKind::link, node); }

 private:
  std::uint64_t size_of(const core::Packet& packet) const { return packet.size() + config_.framing_bytes; }
  /// Returns the time at which the packet's last bit leaves.
  core::Time cross(devices::SerialLink& link, core::Packet& packet);
  void count_on_host_link(const core::Packet& packet);
  /// Returns false, and reports the loss, if the host's link or the switch is down between two times.
  bool survives(std::uint64_t index, core::NodeId host, core::Time first, core::Time last);
  void enter_switch(std::uint64_t index);
  void leave_switch(std::uint64_t index);
  void reach_host(std::uint64_t host_and_index);

  core::Context& context_;
  Config config_;
  core::Time latency_;
  std::vector<devices::SerialLink> uplinks_;
  devices::SerialLink switch_;
  std::vector<devices::SerialLink> downlinks_;
  core::Pool<core::PacketPtr> in_flight_;
};

}  // namespace lightloom::fabrics
