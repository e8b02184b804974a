#pragma once

#include <array>
#include <vector>

#include "lightloom/models/core/fabric.hpp"
#include "lightloom/models/core/fifo.hpp"
#include "lightloom/models/core/module_array.hpp"
#include "lightloom/models/devices/degraded_paths.hpp"
#include "lightloom/models/devices/laser_bank.hpp"
#include "lightloom/models/devices/receiver_bank.hpp"
#include "lightloom/models/fabrics/link/link_config.hpp"

namespace lightloom::fabrics {

/// Two nodes with a fibre in each direction. Each node sends its packets in order, back to back. A packet
/// from a node to itself is looped back in the NIC, at the same rate and without using the optics.
class OpticalLink : public sc_core::sc_module, public core::Fabric {
 public:
  OpticalLink(const sc_core::sc_module_name& name, core::Context& context, const LinkConfig& config);

  core::NodeId nodes() const override { return 2; }
  std::uint32_t payload_bytes() const override { return config_.payload_bytes; }
  void inject(core::PacketPtr packet) override;
  bool carries_size_only_packets() const override { return true; }
  core::Time reply_delay(core::NodeId source, core::NodeId destination) const override {
    return source == destination ? 0 : flight_ + decoding_;
  }
  core::Time longest_idle_latency() const override { return flight_ + decoding_; }
  bool has_direct_path(core::NodeId source, core::NodeId destination) const override {
    return source == destination ||
           !context_.failures.is_known_down({core::link_id(0, 1), core::laser_id(source)});
  }
  std::vector<core::ResourceUse> usage() const override;

 private:
  struct Port {
    core::Fifo<core::PacketPtr> queue;  ///< The head is being sent.
    core::Fifo<devices::Light> in_fibre;
    core::Time busy = 0;
  };

  void start_packet(std::uint64_t node);
  void end_packet(std::uint64_t node);
  void into_fibre(std::uint32_t laser, const devices::Light& light);
  void out_of_fibre(std::uint64_t source);
  void out_of_receiver(std::uint32_t node, const devices::Light& light);

  core::Context& context_;
  LinkConfig config_;
  core::Time flight_;
  core::Time decoding_;
  core::ErrorRate error_rate_;
  devices::DegradedPaths degraded_;
  std::array<Port, 2> ports_;
  devices::Wiring<OpticalLink, &OpticalLink::into_fibre> fibres_{*this};
  devices::Wiring<OpticalLink, &OpticalLink::out_of_receiver> receiver_wires_{*this};
  core::ModuleArray<devices::LaserBank> lasers_{"laser"};
  core::ModuleArray<devices::ReceiverBank> receivers_{"receiver"};
};

}  // namespace lightloom::fabrics
